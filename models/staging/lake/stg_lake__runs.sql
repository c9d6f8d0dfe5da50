{{ config(materialized='ephemeral') }}
select * replace (settings::json as settings)
from {{ source('lake', 'runs') }}
