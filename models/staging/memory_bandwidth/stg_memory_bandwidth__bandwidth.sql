-- One row per run, test and size. The tool says MB/s, but divides by 2^20.
select
    entry_id,
    test,
    size_bytes,
    {{ mib_to_bytes('nullif(mib_per_s, 0)') }} as bytes_per_s
from {{ source('lake', 'bandwidth_points') }}
