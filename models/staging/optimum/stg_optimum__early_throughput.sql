{{ config(materialized='ephemeral') }}
select
    entry_id,
    phase,
    phase_role,
    workload,
    is_work_named_by_task,
    tokens,
    latency_mean_s,
    samples_per_s,
    tokens_per_s,
    peak_ram_bytes,
    peak_device_memory_bytes
from {{ ref('stg_optimum__early_phases') }}
where has_throughput
