select
    scope_id,
    created_at,
    dtype,
    data_size,
    commit_hash,
    has_uncommitted_changes,
    tag,
    machine_id,
    machine_index,
    source_path
from {{ ref('int_scopes') }}
order by created_at, scope_id
