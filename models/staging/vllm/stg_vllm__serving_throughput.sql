{{ config(materialized='ephemeral') }}
select * exclude (about_input_len, about_output_len)
from {{ ref('stg_vllm__serving_phases') }}
