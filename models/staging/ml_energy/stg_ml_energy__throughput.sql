{{ config(materialized='ephemeral') }}
select
    entry_id,
    if(is_text, 'output', 'run') as phase,
    workload,
    is_work_named_by_task,
    tokens_per_s,
    requests_per_s,
    samples_per_s,
    if(is_text, batch_size, null) as concurrency,
    {%- for percentile in ['p50', 'p90', 'p95', 'p99'] %}
        {{ to_seconds('itl_' ~ percentile ~ '_ms', "'ms'") }} as itl_{{ percentile }}_s,
    {%- endfor %}
    batch_latency_s as latency_mean_s,
    tpot_mean_s
from {{ ref('stg_ml_energy__configs') }}
where coalesce(tokens_per_s, samples_per_s) is not null
