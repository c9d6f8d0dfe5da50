-- The energy that runs take from a power log.
{{ config(materialized='ephemeral') }}
select
    entry_id,
    power_run_id,
    'run' as phase,
    'gpu' as boundary,
    true as uses_gpu,
    workload,
    queries,
    tokens,
    duration_s,
    gpu_energy_wh,
    gpu_energy_wh as total_energy_wh
from {{ ref('int_power_windows') }}
where fault is null
