-- One row per run. The tool makes each request generate all that it asks for, so its token count is the work requested.
select
    entry_id,
    'total' as phase,
    {{ approximate_length('total_num_tokens', 'num_requests') }} as about_total_len,
    num_requests || ' requests at once, each of about ' || about_total_len || ' prompt and new tokens' as workload,
    {{ whole('total_num_tokens::double') }} as tokens,
    tokens_per_second as tokens_per_s,
    requests_per_second as requests_per_s,
    num_requests as requests,
    1 as repeats
from {{ source('lake', 'vllm_throughputs') }}
