-- One row per record and place where it was found.
{{ config(materialized='ephemeral') }}
select
    entries.*,
    runs.ended_at
from {{ source('lake', 'entries') }} as entries
left join {{ source('lake', 'runs') }} as runs on entries.entry_id = runs.entry_id
