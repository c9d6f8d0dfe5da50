-- One row per column of a perf_model_*.csv, unless the raw logs that it summarises are here too. 0 means missing.
with written as (
    select
        runs.run_id,
        runs.named_path,
        runs.hardware,
        {{ parent_folder('runs.file') }} as folder,
        setups.family,
        setups.size,
        summaries.metric,
        summaries.setting,
        summaries.metric = 'time' and runs.time_unit is null as is_unit_assumed,
        coalesce(lower(runs.time_unit), 's') as time_unit,
        {{ finite('nullif(summaries.actual, 0)') }} as actual,
        {{ finite('nullif(summaries.predicted_normal, 0)') }} as normal,
        if(normal is null, null, {{ finite('summaries.predicted_extra') }}) as extra,
        coalesce({{ finite('nullif(summaries.predicted, 0)') }}, normal + extra) as predicted
    from {{ source('lake', 'aceso_summaries') }} as summaries
    inner join {{ source('lake', 'aceso_setups') }} as setups on summaries.entry_id = setups.entry_id
    inner join {{ ref('int_runs') }} as runs on summaries.entry_id = runs.entry_id
),

ranks as (
    select
        run_id,
        list(time_s) as times_s,
        list(memory_bytes) as sizes_bytes
    from {{ ref('int_stages') }}
    where origin = 'measured' and operator is null
    group by run_id
),

raw_pairs as (
    select
        errors.metric,
        setups.family,
        setups.size,
        entries.location,
        -- In the units that a summary may have: MiB, or for time seconds and ms.
        unnest(if(errors.metric = 'time', [1, 1000], [1 / {{ mib_to_bytes(1) }}])) as scale,
        errors.predicted,
        runs.hardware,
        if(errors.metric = 'time', ranks.times_s, ranks.sizes_bytes) as actuals
    from {{ ref('int_aceso_errors') }} as errors
    inner join {{ ref('int_entries') }} as entries on errors.measured_run_id = entries.record_id
    inner join {{ source('lake', 'aceso_setups') }} as setups on entries.entry_id = setups.entry_id
    inner join {{ ref('int_runs') }} as runs on errors.measured_run_id = runs.run_id
    inner join ranks on errors.measured_run_id = ranks.run_id
    where errors.actual is not null
),

repeats as (
    select written.run_id
    from written
    inner join raw_pairs
        on written.metric = raw_pairs.metric and written.family = raw_pairs.family and written.size = raw_pairs.size
    where
        -- Where the script leaves it: results/ beside logs/ or, for the large setting, logs-large/.
        (
            {{ base_name('written.folder') }} = 'results' and starts_with(
                raw_pairs.location,
                {{ parent_folder('written.folder') }} || if(written.setting = 'large', '/logs-large/', '/logs/')
            )
        )
        -- Anywhere else, it is known by its numbers, which have two decimals. The script takes any one rank.
        or (
            coalesce(written.hardware = raw_pairs.hardware, true)
            and abs(written.predicted - raw_pairs.predicted * raw_pairs.scale) < 0.011
            and list_min(
                list_transform(raw_pairs.actuals, lambda own: abs(written.actual - own * raw_pairs.scale))
            ) < 0.011
        )
)

select
    run_id,
    concat_ws(' ', {{ parent_folder('named_path') }}, '(' || setting || ')') as study,
    family as model_family,
    is_unit_assumed,
    'aceso' as predictor,
    metric,
    {%- for column in ['actual', 'predicted'] %}
        if(metric = 'time', {{ to_seconds(column, 'time_unit') }}, {{ mib_to_bytes(column) }}) as {{ column }},
    {%- endfor %}
    {{ mib_to_bytes('normal') }} as predicted_normal_bytes,
    {{ mib_to_bytes('extra') }} as predicted_reserved_bytes
from written
where run_id not in (select repeats.run_id from repeats)
