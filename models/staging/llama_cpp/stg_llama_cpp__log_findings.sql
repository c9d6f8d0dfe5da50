{{ config(materialized='ephemeral') }}
select
    entry_id,
    'prompt_counted_as_decode' as check_name,
    'warning' as severity,
    printf(
        '%d of its %d decode tokens are prompt tokens: llama.cpp books every one-token step as decode',
        prompt_tokens_in_decode,
        tokens
    ) as message,
    tokens as reported_value,
    tokens - prompt_tokens_in_decode as corrected_value
from {{ ref('stg_llama_cpp__log_phases') }}
where prompt_tokens_in_decode > 0
