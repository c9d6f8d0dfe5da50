{{ config(materialized='ephemeral') }}
select * exclude (about_total_len)
from {{ ref('stg_vllm__offline_runs') }}
