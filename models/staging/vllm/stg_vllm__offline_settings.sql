{{ config(materialized='ephemeral') }}
select
    entry_id,
    json_object('about_total_len', about_total_len) as settings
from {{ ref('stg_vllm__offline_runs') }}
