{{ config(materialized='ephemeral') }}
select
    location,
    size_bytes,
    format,
    status,
    message,
    is_present
from {{ source('lake', 'files') }}
