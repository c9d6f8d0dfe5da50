-- One row per benchhouse.yml. One that was deleted with the results below it still describes those, and no others.
select
    entries.entry_id,
    {{ parent_folder('entries.file') }} as folder,
    files.is_present
from {{ source('lake', 'entries') }} as entries
inner join {{ source('lake', 'files') }} as files on entries.file = files.location
where entries.format = 'benchhouse_config'
