-- One row per measured Aceso run of a known model size, beside its prediction, in the units of Aceso's plots.
with errors as (
    select * from {{ ref('mart_prediction_error') }}
    where predictor = 'aceso'
),

-- Any copy may be the one that lies in Aceso's own folders.
places as (
    select
        entries.record_id,
        min(
            case
                when setups.tree like '%/logs/aceso' then 'small'
                when setups.tree like '%/logs-large/aceso' then 'large'
            end
        ) as setting,
        bool_or(setups.tree like '%/megatron') as is_baseline
    from {{ source('lake', 'aceso_setups') }} as setups
    inner join {{ ref('int_entries') }} as entries on setups.entry_id = entries.entry_id
    group by entries.record_id
)

select
    runs.run_id,
    runs.hardware,
    runs.config_name,
    pairs.study,
    pairs.is_inferred,
    places.setting,
    setups.family,
    replace(setups.size, '.', '_') as size,
    {{ ratio('runs.batch_size', 'pairs.time_s') }} as samples_per_s,
    pairs.time_s as actual_s,
    times.predicted as predicted_s,
    pairs.memory_bytes / {{ mib_to_bytes('1') }} as actual_mib,
    memories.predicted_normal_bytes / {{ mib_to_bytes('1') }} as normal_mib,
    memories.predicted_reserved_bytes / {{ mib_to_bytes('1') }} as extra_mib,
    times.flags
from {{ ref('int_aceso_pairs') }} as pairs
inner join {{ ref('int_runs') }} as runs on pairs.run_id = runs.run_id
inner join {{ source('lake', 'aceso_setups') }} as setups on runs.entry_id = setups.entry_id
inner join places on runs.run_id = places.record_id
left join errors as times on runs.run_id = times.measured_run_id and times.metric = 'time'
left join errors as memories on runs.run_id = memories.measured_run_id and memories.metric = 'memory'
where runs.status = 'ok' and setups.family is not null and setups.size is not null and places.is_baseline is not true
