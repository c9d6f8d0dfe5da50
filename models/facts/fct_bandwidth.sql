select
    run_id,
    test,
    size_bytes,
    bytes_per_s,
    time_s
from {{ ref('int_bandwidth') }}
order by run_id, test, size_bytes
