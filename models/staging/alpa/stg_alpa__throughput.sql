{{ config(materialized='ephemeral') }}
select * exclude (timed_s)
from {{ ref('stg_alpa__cases') }}
