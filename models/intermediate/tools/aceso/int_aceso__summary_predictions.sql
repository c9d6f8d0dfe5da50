-- One row per column of a perf_model_*.csv, unless the raw logs that it summarises are here too.
{{ config(meta={'looks_up': ['int_aceso__entries', 'int_aceso__timings', 'int_aceso__predictions']}) }}
with written as (
    select
        summaries.* exclude (entry_id),
        runs.run_id,
        runs.named_path,
        runs.hardware,
        runs.folder,
        runs.family,
        runs.size,
        summaries.metric = 'time' and runs.time_unit is null as is_unit_assumed,
        coalesce(lower(runs.time_unit), 's') as time_unit
    from {{ ref('stg_aceso__summaries') }} as summaries
    inner join {{ ref('int_aceso__entries') }} as runs on summaries.entry_id = runs.entry_id and runs.is_chosen
),

ranks as (
    select
        run_id,
        list(time_s) as times_s,
        list(memory_bytes) as sizes_bytes
    from {{ ref('int_aceso__timings') }}
    where origin = 'measured'
    group by run_id
),

raw_pairs as (
    select
        errors.metric,
        entries.family,
        entries.size,
        entries.location,
        -- In the units that a summary may have: MiB, or for time seconds and ms.
        unnest(if(errors.metric = 'time', [1, 1000], [1 / {{ mib_to_bytes(1) }}])) as scale,
        errors.predicted,
        entries.hardware,
        if(errors.metric = 'time', ranks.times_s, ranks.sizes_bytes) as actuals
    from {{ ref('int_aceso__predictions') }} as errors
    inner join {{ ref('int_aceso__entries') }} as entries on errors.measured_run_id = entries.run_id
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
