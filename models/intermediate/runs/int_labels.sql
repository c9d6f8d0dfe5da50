-- One row per record and label. Deeper wins; in one folder, --label beats a path pattern, which beats `labels:`.
-- Among copies, the label given last wins.
with entries as (
    select
        entry_id,
        record_id,
        file,
        is_chosen
    from {{ ref('int_entries') }}
),

rules as (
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
),

offered as (
    select
        entries.*,
        depths.depth,
        rules.label_key,
        rules.strength,
        rules.ingest_number,
        coalesce(
            rules.label_value,
            nullif(regexp_extract({{ relative_path('entries.file', 'rules.folder') }}, rules.path_regex, 1), '')
        ) as label_value
    from {{ covered_by('entries', 'file', 'rules') }}
),

by_entry as (
    select *
    from offered
    where label_value is not null
    qualify row_number() over (partition by entry_id, label_key order by depth desc, strength desc, label_value) = 1
)

select
    record_id,
    label_key,
    label_value
from by_entry
where label_value != ''  -- an empty label cancels the one from above
qualify row_number() over (partition by record_id, label_key order by ingest_number desc, is_chosen desc, file) = 1
