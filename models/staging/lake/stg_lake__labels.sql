-- One row per rule that labels the files below a folder. In one folder, --label beats a path pattern, which beats
-- `labels:`.
{{ config(meta={'looks_up': ['lake.entries']}) }}
select
    rtrim(location, '/') as folder,
    label_key,
    label_value,
    null as path_regex,
    1000000 as strength,
    ingest_number
from {{ source('lake', 'source_labels') }}
union all
select
    {{ parent_folder('configs.file') }} as folder,
    written.label_key,
    written.label_value,
    written.path_regex,
    if(written.position > 0, 1000000 - written.position, 0) as strength,
    configs.ingest_number
from {{ source('lake', 'label_rules') }} as written
inner join {{ source('lake', 'entries') }} as configs on written.entry_id = configs.entry_id
