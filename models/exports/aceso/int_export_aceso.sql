-- One row per measured Aceso run of a known model size, beside its prediction, in the units of Aceso's plots.
{{ config(meta={'looks_up': ['int_aceso__entries', 'mart_prediction_error']}) }}
with errors as (
    select * from {{ ref('mart_prediction_error') }}
    where predictor = 'aceso'
),

-- Any copy may be the one that lies in Aceso's own folders.
places as (
    select
        run_id,
        min(
            case
                when tree like '%/logs/aceso' then 'small'
                when tree like '%/logs-large/aceso' then 'large'
            end
        ) as setting,
        bool_or(tree like '%/megatron') as is_baseline
    from {{ ref('int_aceso__entries') }}
    group by run_id
)

select
    runs.run_id,
    runs.hardware,
    runs.config_name,
    pairs.study,
    pairs.is_inferred,
    places.setting,
    runs.family,
    replace(runs.size, '.', '_') as size,
    {{ ratio('runs.batch_size', 'pairs.time_s') }} as samples_per_s,
    pairs.time_s as actual_s,
    times.predicted as predicted_s,
    pairs.memory_bytes / {{ mib_to_bytes('1') }} as actual_mib,
    memories.predicted_normal_bytes / {{ mib_to_bytes('1') }} as normal_mib,
    memories.predicted_reserved_bytes / {{ mib_to_bytes('1') }} as extra_mib,
    times.flags
from {{ ref('int_aceso__pairs') }} as pairs
inner join {{ ref('int_aceso__entries') }} as runs on pairs.run_id = runs.run_id and runs.is_chosen
inner join places on runs.run_id = places.run_id
left join errors as times on runs.run_id = times.measured_run_id and times.metric = 'time'
left join errors as memories on runs.run_id = memories.measured_run_id and memories.metric = 'memory'
where runs.status = 'ok' and runs.family is not null and runs.size is not null and places.is_baseline is not true
