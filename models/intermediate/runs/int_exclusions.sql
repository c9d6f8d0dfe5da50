-- One row per run that leaves the figures of every mart.
select
    entries.record_id,
    'a warm-up run of the tool' as excluded_reason
from {{ ref('stg_lake__runs') }} as runs
inner join {{ ref('int_entries') }} as entries on runs.entry_id = entries.entry_id and entries.is_chosen
where runs.is_warmup
