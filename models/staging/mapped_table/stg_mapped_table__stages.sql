{{ config(materialized='ephemeral') }}
select
    entry_id,
    origin,
    stage,
    rank,
    operator,
    'complete' as status,
    time_s,
    memory_bytes
from {{ ref('stg_mapped_table__rows') }}
where has_stages
