-- One row per run, stage and rank. Aceso writes 0 for what it did not measure.
select
    entry_id,
    'measured' as origin,
    stage,
    rank,
    'complete' as status,
    {{ to_seconds('nullif(time_ms, 0)', "'ms'") }} as time_s,
    {{ to_seconds("nullif(timers_ms[list_position(timer_names, 'forward-compute')], 0)", "'ms'") }} as forward_time_s,
    {{ to_seconds("nullif(timers_ms[list_position(timer_names, 'backward-compute')], 0)", "'ms'") }} as backward_time_s,
    {{ mib_to_bytes('nullif(max_reserved_mib, 0)') }} as memory_bytes
from {{ source('lake', 'aceso_ranks') }}
