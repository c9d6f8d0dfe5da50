select
    runs.run_id,
    'prompt_counted_as_decode' as check_name,
    'warning' as severity,
    printf(
        '%d of its %d decode tokens are prompt tokens: llama.cpp books every one-token step as decode',
        logs.prompt_tokens_in_decode,
        logs.tokens
    ) as message,
    logs.tokens as reported_value,
    logs.tokens - logs.prompt_tokens_in_decode as corrected_value
from {{ ref('stg_llama_cpp_log') }} as logs
inner join {{ ref('int_runs') }} as runs on logs.entry_id = runs.entry_id
where logs.prompt_tokens_in_decode > 0
