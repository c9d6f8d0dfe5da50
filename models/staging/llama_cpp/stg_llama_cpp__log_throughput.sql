{{ config(materialized='ephemeral') }}
select
    entry_id,
    phase,
    phase_role,
    workload,
    prompt_tokens,
    new_tokens,
    tokens,
    latency_mean_s,
    tokens_per_s,
    repeats,
    prompt_chunk,
    1 as sequences,
    true as is_on_cpu_by_default
from {{ ref('stg_llama_cpp__log_phases') }}
