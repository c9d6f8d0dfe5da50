{{ config(materialized='ephemeral') }}
select * exclude (is_covered, longest_gap_s)
from {{ ref('stg_mlperf__windows') }}
where is_covered
