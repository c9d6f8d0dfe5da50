{{ config(materialized='ephemeral') }}
select
    entry_id,
    phase,
    workload,
    boundary,
    queries,
    tokens,
    cpu_energy_wh,
    gpu_energy_wh,
    ram_energy_wh,
    total_energy_wh
from {{ ref('stg_mapped_table__rows') }}
where has_energy
