{{ config(materialized='ephemeral') }}
select
    entry_id,
    phase,
    energy_role as phase_role,
    workload,
    is_work_named_by_task,
    if(has_several_nodes, null, tokens) as tokens,
    is_token_count_a_ceiling,
    lacks_decode,
    boundary,
    is_energy_score,
    uses_gpu,
    if(has_several_nodes, null, queries) as queries,
    cpu_energy_wh,
    ram_energy_wh,
    gpu_energy_wh,
    total_energy_wh,
    co2_kg,
    efficiency_per_kwh,
    efficiency_unit,
    passes,
    lost_passes,
    is_repaired,
    repaired_gpu_energy_wh,
    repaired_total_energy_wh
from {{ ref('stg_optimum__phases') }}
where has_energy
