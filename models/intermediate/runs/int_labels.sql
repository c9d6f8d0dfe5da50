-- One row per record and label. The deeper folder wins, then the stronger rule. Among copies, the --label given last.
{{ config(meta={'by_run': true, 'looks_up': ['int_entries']}) }}
with entries as (
    select
        entry_id,
        record_id,
        file,
        is_chosen,
        is_present,
        is_left_behind
    from {{ ref('int_entries') }}
),

rules as (
    select * from {{ ref('stg_lake__labels') }}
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
        ) as label_value,
        -- What follows the captured text, to the end of the path.
        regexp_extract(
            {{ relative_path('entries.file', 'rules.folder') }}, replace(rules.path_regex, '+?)', '+?)(') || ')', 2
        ) as path_end
    from {{ covered_by('entries', 'file', 'rules') }}
    where
        (rules.is_present is not false or not entries.is_present)
        and (entries.is_left_behind is not true or rules.ingest_number > 0)  -- a --label stays with the run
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
    label_value,
    -- With a character on either side, so that it can be found in the path again.
    substr(file || '/', length(file) - length(path_end) - length(label_value), length(label_value) + 2) as captured
from by_entry
where label_value != ''  -- an empty label cancels the one from above
qualify row_number() over (partition by record_id, label_key order by ingest_number desc, is_chosen desc, file) = 1
