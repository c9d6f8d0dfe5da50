{{ config(meta={'looks_up': ['int_runs']}) }}
with pairs as (
    select
        measures.* exclude (value, repeats, relative_stdev),
        runs.model,
        runs.hardware,
        runs.task,
        runs.format,
        runs.place,
        runs.series_id,
        runs.series_position,
        runs.started_at,
        coalesce(runs.commit_hash, runs.tool_version) as version,
        -- What was measured together is corrected together, so that later days leave these verdicts alone.
        (runs.format, runs.scope_id, version, runs.ordered_at::date) as suite,
        {%- for column in ['value', 'repeats', 'relative_stdev'] %}
            measures.{{ column }} as new_{{ column }},
            lag(measures.{{ column }}) over history as base_{{ column }},
        {%- endfor %}
        lag(runs.run_id) over history as base_run_id,
        lag(runs.started_at) over history as base_started_at,
        lag(version) over history as base_version,
        -- Without a date or a number on both, nothing says which of two runs came first.
        (runs.ordered_at is not null and lag(runs.ordered_at) over history is not null)
        or (runs.path_dates is not null and runs.path_dates != lag(runs.path_dates) over history)
        or runs.sequence > lag(runs.sequence) over history as is_order_known
    from {{ ref('int_measures') }} as measures
    inner join {{ ref('int_runs') }} as runs on measures.run_id = runs.run_id
    window
        history as (
            partition by runs.series_id, measures.phase, measures.metric, measures.workload
            order by runs.series_position
        )
    qualify base_run_id is not null and is_order_known
),

judged as (
    {{ with_verdict('pairs', default_threshold_pct()) }}
),

-- One run stands for each setup, among the setups that a reader could mistake for one another.
setups as (
    select
        runs.series_id,
        measures.phase,
        measures.workload,
        to_json((runs.format, runs.model_key, runs.hardware_key, runs.task, measures.phase, measures.workload))::varchar
            as comparison_group,
        min(runs.run_id) as run_id
    from {{ ref('int_measures') }} as measures
    inner join {{ ref('int_runs') }} as runs on measures.run_id = runs.run_id
    group by all
),

differing as (
    {{ differing_settings('setups') }}
),

differences as (
    select
        setups.series_id,
        setups.phase,
        setups.workload,
        differing.differs_by
    from differing
    inner join setups on differing.run_id = setups.run_id and differing.comparison_group = setups.comparison_group
),

described as (
    select
        judged.*,
        differences.differs_by
    from judged
    left join differences
        on judged.series_id = differences.series_id
            and judged.phase = differences.phase
            and judged.workload is not distinct from differences.workload
)

select
    model,
    hardware,
    differs_by,
    task,
    workload,
    phase,
    metric,
    verdict,
    change_pct,
    change_low_pct,
    change_high_pct,
    base_value,
    new_value,
    higher_is_better,
    base_repeats,
    new_repeats,
    comparisons,
    format,
    started_at,
    base_started_at,
    version as commit_hash,
    base_version as base_commit_hash,
    place,
    run_id,
    base_run_id,
    series_id
from described
order by series_id, series_position, phase, metric
