with machines as (
    select * from {{ ref('int_machines') }}
)

select
    scopes.scope_id,
    scopes.created_at,
    scopes.dtype,
    scopes.data_size,
    scopes.commit_hash,
    scopes.has_uncommitted_changes,
    scopes.tag,
    coalesce(inline.machine_id, indexed.machine_id) as machine_id,
    scopes.machine_index,
    entries.source_path
from {{ source('lake', 'scopes') }} as scopes
inner join {{ ref('int_entries') }} as entries on scopes.entry_id = entries.entry_id
left join machines as inline on scopes.entry_id = inline.entry_id
-- A number is a position in the machine index of the same folder, and means nothing elsewhere.
left join machines as indexed
    on {{ parent_folder('entries.file') }} = indexed.folder and scopes.machine_index = indexed.machine_index
qualify row_number() over (
        partition by scopes.scope_id
        order by
            coalesce(inline.machine_id, indexed.machine_id) is null,
            entries.is_chosen desc,
            indexed.is_present desc,
            entries.location,
            indexed.machine_id
    ) = 1
order by scopes.created_at, scopes.scope_id
