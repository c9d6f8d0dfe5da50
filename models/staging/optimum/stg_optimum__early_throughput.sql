{{ config(materialized='ephemeral', meta={'looks_up': ['stg_optimum__text_runs']}) }}
with text_runs as (
    select entry_id from {{ ref('stg_optimum__text_runs') }}
)

select
    entry_id,
    phase,
    phase_role,
    workload,
    is_work_named_by_task,
    if(entry_id in (from text_runs), sequence_length, null) as prompt_tokens,
    new_tokens,
    tokens,
    latency_mean_s,
    samples_per_s,
    tokens_per_s,
    peak_ram_bytes,
    peak_device_memory_bytes
from {{ ref('stg_optimum__early_phases') }}
where has_throughput
