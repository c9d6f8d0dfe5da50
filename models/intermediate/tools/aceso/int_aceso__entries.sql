-- One row per record and place. Aceso's other models read runs only through this one, so other tools' files spare them.
{{ config(meta={'looks_up': ['int_entries', 'int_runs']}) }}
select
    setups.*,
    entries.record_id as run_id,
    entries.is_chosen,
    entries.format,
    entries.file,
    entries.location,
    entries.named_path,
    {{ parent_folder('entries.file') }} as folder,
    runs.status,
    runs.hardware,
    runs.batch_size,
    runs.config_name,
    coalesce(runs.has_config_label, false) as has_config_label,
    runs.time_unit
from {{ ref('stg_aceso__setups') }} as setups
inner join {{ ref('int_entries') }} as entries on setups.entry_id = entries.entry_id
left join {{ ref('int_runs') }} as runs on entries.record_id = runs.run_id
