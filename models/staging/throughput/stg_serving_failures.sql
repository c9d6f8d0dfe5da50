-- One row per serving run that completed no request. It has no lengths of its own to tell its setup by, so it takes
-- those of the last run before it that is alike in all else, and from its own place if there is one.
with results as (
    select
        runs.entry_id,
        runs.started_at,
        entries.place,
        entries.location,
        entries.position,
        serving.requests,
        (entries.format, runs.model, runs.hardware, runs.task, runs.settings) as setup,
        if(serving.has_settings, serving.settings, null) as lengths
    from {{ ref('stg_serving') }} as serving
    inner join {{ source('lake', 'runs') }} as runs on serving.entry_id = runs.entry_id
    inner join {{ ref('int_entries') }} as entries on serving.entry_id = entries.entry_id
    where serving.phase = 'total'
)

select
    entry_id,
    coalesce(last_value(lengths ignore nulls) over here, last_value(lengths ignore nulls) over anywhere) as settings
from results
window
    here as (partition by setup, place order by started_at, location, position, entry_id),
    anywhere as (partition by setup order by started_at, location, position, entry_id)
qualify requests = 0
