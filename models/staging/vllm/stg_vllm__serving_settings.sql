-- A run that completed no request has no lengths of its own to tell its setup by.
{{ config(materialized='ephemeral') }}
select
    entry_id,
    requests = 0 as borrows_settings,
    if(borrows_settings, null, json_object('about_input_len', about_input_len, 'about_output_len', about_output_len))
        as settings
from {{ ref('stg_vllm__serving_phases') }}
where phase = 'total'
