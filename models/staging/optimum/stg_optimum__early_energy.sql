{{ config(materialized='ephemeral') }}
select
    entry_id,
    phase,
    phase_role,
    workload,
    is_work_named_by_task,
    boundary,
    uses_gpu,
    queries,
    tokens,
    total_energy_wh,
    co2_kg
from {{ ref('stg_optimum__early_phases') }}
where has_energy
