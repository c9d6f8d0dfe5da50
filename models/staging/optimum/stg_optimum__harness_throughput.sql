{{ config(materialized='ephemeral') }}
select
    entry_id,
    'output' as phase,
    workload,
    is_work_named_by_task,
    tokens,
    completed_prompts as requests,
    failed_prompts as failed_requests,
    {{ ratio('tokens', 'duration_s') }} as tokens_per_s,
    {{ ratio('nullif(completed_prompts, 0)', 'duration_s') }} as requests_per_s,
    nullif(latency_mean_s, 0) as latency_mean_s
from {{ ref('stg_optimum__harness_reports') }}
