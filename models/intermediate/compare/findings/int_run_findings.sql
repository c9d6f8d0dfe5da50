with runs as (
    select * from {{ ref('int_runs') }}
),

last_successes as (
    select
        format,
        place,
        max(ordered_at) as ordered_at
    from runs
    where status = 'ok'
    group by format, place
),

series as (
    select
        series_id,
        bool_or(status = 'ok') as has_good_run
    from runs
    group by series_id
)

select
    runs.run_id,
    'latest_run_failed' as check_name,
    'warning' as severity,
    'the latest run of this setup failed' || coalesce(': ' || runs.error, '') as message
from runs
inner join series on runs.series_id = series.series_id
left join last_successes on runs.format = last_successes.format and runs.place = last_successes.place
where
    runs.is_latest and runs.status = 'failed'
    -- Settings that never worked, and were corrected in the same place, are no news.
    and (series.has_good_run or not coalesce(last_successes.ordered_at > runs.ordered_at, false))
