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
    is_token_count_a_ceiling,
    unranked_reason,
    tokens_per_s,
    samples_per_s,
    repeats,
    rate_stdev,
    latency_mean_s,
    latency_stdev_s,
    latency_p50_s,
    latency_p90_s,
    latency_p95_s,
    latency_p99_s,
    peak_ram_bytes,
    peak_device_memory_bytes
from {{ ref('stg_optimum__phases') }}
where has_throughput
