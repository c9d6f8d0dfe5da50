{{ config(meta={'looks_up': ['lake.runs']}) }}
with runs as (
    select * from {{ source('lake', 'runs') }}
    where status = 'ok'
)

select
    runs.entry_id,
    'short_run' as check_name,
    'warning' as severity,
    printf(
        'VALID says little here: the run had to last only %g s, where submissions last minutes',
        results.min_duration_ms / 1000
    ) as message,
    {{ to_seconds('results.min_duration_ms', "'ms'") }} as reported_value
from {{ source('lake', 'mlperf_results') }} as results
inner join runs on results.entry_id = runs.entry_id
where results.min_duration_ms < 60000

union all

select
    runs.entry_id,
    'errors_in_run' as check_name,
    'warning' as severity,
    printf('it is marked VALID, but LoadGen met %d error(s); mlperf_log_detail.txt has them', results.errors)
        as message,
    results.errors as reported_value
from {{ source('lake', 'mlperf_results') }} as results
inner join runs on results.entry_id = runs.entry_id
where results.errors > 0

union all

select
    runs.entry_id,
    'wall_power_incomplete' as check_name,
    'warning' as severity,
    case
        when power.duration_s is null then 'no mlperf_log_detail.txt says which part of spl.txt is the run'
        when power.longest_gap_s >= power.duration_s
            then 'no reading of spl.txt lies within the run; the clocks of meter and system may differ'
        else printf('spl.txt has no reading for %.0f s of the run''s %.0f s', power.longest_gap_s, power.duration_s)
    end || ', so its energy is unknown' as message,
    if(power.duration_s is null, null, power.longest_gap_s) as reported_value
from {{ ref('stg_mlperf__windows') }} as power
inner join runs on power.entry_id = runs.entry_id
where not power.is_covered
