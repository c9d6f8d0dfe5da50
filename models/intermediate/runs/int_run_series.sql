-- One row per run, with its place among the runs of its setup.
with own_series as (
    select
        *,
        -- Undated rows of one file are separate setups, however alike.
        if(started_at is null, row_number() over (partition by setup, file order by position, run_id), 1) as namesake,
        left(if(namesake = 1, setup, sha256(setup || namesake)), 16) as own_series_id,
        status = 'failed' and settings::varchar = '{}' as is_bare_failure
    from {{ ref('int_run_setups') }}
),

failed_places as (
    select place from own_series
    where is_bare_failure
),

-- A run that fails before it records its settings counts as a retry of the newest run at the same path.
newest_beside as (
    select
        format,
        place,
        arg_max(own_series_id, (coalesce(ordered_at, '-infinity'), location, position)) as series_id
    from own_series
    where not is_bare_failure and place in (from failed_places)
    group by format, place
),

joined as (
    select
        own_series.*,
        coalesce(if(own_series.is_bare_failure, newest_beside.series_id, null), own_series.own_series_id) as series_id
    from own_series
    left join newest_beside on own_series.format = newest_beside.format and own_series.place = newest_beside.place
)

select
    run_id,
    series_id,
    row_number() over in_order as series_position,
    lead(run_id) over in_order is null as is_latest,
    coalesce(bool_or(status != 'ok') over (in_order rows between 1 following and unbounded following), false)
        as has_later_failure
from joined
window in_order as (
    partition by series_id
    order by ordered_at nulls first, path_dates nulls first, sequence nulls first, location, position, run_id
)
