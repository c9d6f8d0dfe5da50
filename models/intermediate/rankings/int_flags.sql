-- The findings of each run, as the marts show them.
{{ config(materialized='ephemeral') }}
select
    run_id,
    string_agg(distinct check_name, ', ' order by check_name) as flags
from {{ ref('mart_findings') }}
where check_name not in ('latest_run_failed', 'assumed_time_unit')
group by run_id
