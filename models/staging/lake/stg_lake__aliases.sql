-- One row per name that is replaced below a folder.
{{ config(meta={'looks_up': ['lake.entries']}) }}
select
    {{ parent_folder('configs.file') }} as folder,
    aliases.label_key,
    aliases.written,
    aliases.alias,
    configs.ingest_number
from {{ source('lake', 'aliases') }} as aliases
inner join {{ source('lake', 'entries') }} as configs on aliases.entry_id = configs.entry_id
