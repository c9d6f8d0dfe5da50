select
    runs.run_id,
    points.test,
    points.size_bytes,
    -- The tool says MB/s, but divides by 2^20.
    {{ mib_to_bytes(finite('nullif(points.mib_per_s, 0)')) }} as bytes_per_s
from {{ source('lake', 'bandwidth_points') }} as points
inner join {{ ref('int_runs') }} as runs on points.entry_id = runs.entry_id
order by runs.run_id, points.test, points.size_bytes
