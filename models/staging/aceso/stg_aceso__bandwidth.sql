-- One row per profile and size. Sizes are cut to whole MiB, so a size of 0 has a time but no speed.
select
    entry_id,
    test,
    {{ whole(mib_to_bytes('size_mib')) }} as size_bytes,
    case when time_ms not in (0, 1e6, 1e9) then {{ to_seconds('time_ms', "'ms'") }} end as time_s,
    coalesce({{ mib_to_bytes('1024 * nullif(gib_per_s, 0)') }}, nullif(size_bytes, 0) / time_s) as bytes_per_s
from {{ source('lake', 'aceso_transfers') }}
