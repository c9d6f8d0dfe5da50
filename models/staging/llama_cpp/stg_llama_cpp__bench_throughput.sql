{{ config(materialized='ephemeral') }}
select
    * exclude (rates),
    1 as sequences
from {{ ref('stg_llama_cpp__bench_tests') }}
