{{ config(materialized='ephemeral') }}
select
    run_id,
    'failed_requests' as check_name,
    'warning' as severity,
    printf(
        '%d of %.0f requests failed; they are in no latency, which flatters the server',
        failed_requests,
        requests::double + failed_requests
    ) as message,
    failed_requests as reported_value
from {{ ref('int_throughput') }}
where failed_requests > 0 and requests > 0 and coalesce(phase_role, 'work') = 'work'
