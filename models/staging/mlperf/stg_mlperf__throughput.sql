{{ config(materialized='ephemeral') }}
select * exclude (queries, sample_count)
from {{ ref('stg_mlperf__results') }}
