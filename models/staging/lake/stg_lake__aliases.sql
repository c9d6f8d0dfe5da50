-- One row per name that is replaced below a folder.
{{ config(meta={'looks_up': ['stg_lake__configs']}) }}
select
    configs.folder,
    aliases.label_key,
    aliases.written,
    aliases.alias,
    configs.is_present
from {{ source('lake', 'aliases') }} as aliases
inner join {{ ref('stg_lake__configs') }} as configs on aliases.entry_id = configs.entry_id
