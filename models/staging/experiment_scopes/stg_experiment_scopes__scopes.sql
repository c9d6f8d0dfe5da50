{{ config(materialized='ephemeral') }}
select
    entry_id,
    scope_id,
    created_at,
    dtype,
    data_size,
    commit_hash,
    has_uncommitted_changes,
    tag,
    machine_index
from {{ source('lake', 'scopes') }}
