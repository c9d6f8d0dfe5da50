-- One row per rule that labels the files below a folder. In one folder, --label beats a path pattern, which beats
-- `labels:`.
{{ config(meta={'looks_up': ['stg_lake__configs']}) }}
select
    rtrim(location, '/') as folder,
    label_key,
    label_value,
    null as path_regex,
    1000000 as strength,
    ingest_number,
    true as is_present
from {{ source('lake', 'source_labels') }}
union all
select
    configs.folder,
    written.label_key,
    written.label_value,
    written.path_regex,
    if(written.position > 0, 1000000 - written.position, 0) as strength,
    0 as ingest_number,  -- when a file was last read must not matter
    configs.is_present
from {{ source('lake', 'label_rules') }} as written
inner join {{ ref('stg_lake__configs') }} as configs on written.entry_id = configs.entry_id
