{{ config(materialized='ephemeral') }}
select
    entry_id,
    json_object('prompt_tokens', prompt_tokens) as settings
from {{ ref('stg_llama_cpp__log_phases') }}
where phase = 'prefill'
