-- One row per prediction and stage. Its time is a whole iteration, supposing that this stage is the bottleneck.
select
    entry_id,
    'predicted' as origin,
    stage,
    'complete' as status,
    {{ to_seconds('nullif(time_ms, 0)', "'ms'") }} as time_s,
    {{ mib_to_bytes('nullif(total_mib, 0)') }} as memory_bytes,
    {{ mib_to_bytes('nullif(normal_mib, 0)') }} as normal_memory_bytes,
    {{ mib_to_bytes('reserved_mib') }} as reserved_memory_bytes
from {{ source('lake', 'aceso_predictions') }}
