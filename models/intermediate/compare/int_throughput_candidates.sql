-- Every work phase of a run, with its rate and group, or the reason why it is not ranked.
{{ config(meta={'looks_up': ['int_runs']}) }}
with phases as (
    select * from {{ ref('int_speeds') }}
),

runs as (
    select * from {{ ref('int_runs') }}
),

timed_formats as (
    select runs.format
    from runs
    semi join phases on runs.run_id = phases.run_id
),

measured as (
    select
        runs.run_id,
        runs.series_id,
        runs.series_position,
        runs.status,
        phases.phase,
        {{ comparison_group(
            'runs.format', 'runs.task', 'phases.workload', 'runs.place',
            "phases.phase || ' in ' || replace(replace(phases.rate_name, '_per_s', '/s'), '_', ' ')"
        ) }} as comparison_group,
        case
            when runs.status = 'failed' then 'failed'
            when runs.status = 'invalid' then 'marked invalid by the tool'
            when phases.rate is null then 'no rate measured'
            when phases.rate <= 0 or phases.latency_mean_s < 0 then 'negative or zero rate'
            else phases.unranked_reason
        end as fault
    from runs
    left join phases on runs.run_id = phases.run_id
    where runs.format in (from timed_formats)
)

select
    run_id,
    phase,
    comparison_group,
    coalesce(fault, case
        when series_position
            < max(series_position) filter (where fault is null) over (partition by series_id, comparison_group)
            then 'a later run of the same setup is ranked'
    end) as unranked_reason,
    series_position
    < max(series_position) filter (where status = 'ok' and fault is not null) over (partition by series_id, phase)
        as has_later_unusable_run
from measured
