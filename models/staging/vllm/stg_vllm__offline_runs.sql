-- One row per run. The tool makes each request generate all that it asks for, so its token count is the work requested.
-- Mean lengths within 5% of the smallest are one length.
with runs as (
    select
        *,
        num_requests as pool,
        case when total_num_tokens > 0 then {{ ratio('total_num_tokens', 'num_requests') }} end as point
    from {{ source('lake', 'vllm_throughputs') }}
),

lengths as (
    {{ group_starts('runs', 'point * 1.05') }}
)

select
    runs.entry_id,
    'total' as phase,
    {{ whole('lengths.first_point') }} as about_total_len,
    runs.num_requests || ' requests at once, each of about ' || about_total_len || ' prompt and new tokens' as workload,
    {{ whole('runs.total_num_tokens::double') }} as tokens,
    runs.tokens_per_second as tokens_per_s,
    runs.requests_per_second as requests_per_s,
    runs.num_requests as requests,
    1 as repeats
from runs
left join lengths on runs.pool = lengths.pool and runs.point = lengths.point
