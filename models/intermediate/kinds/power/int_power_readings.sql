-- One row per reading.
{{ config(materialized='ephemeral') }}
with readings as (
    select
        run_id,
        entry_id,
        timezone,
        device,
        generate_subscripts(traces.sampled_at, 1) as sample_number,
        unnest(traces.sampled_at) as sampled_at,
        unnest(traces.power_w) as power_w
    from {{ ref('int_power') }} as traces
)

select * replace ({{ finite('power_w') }} as power_w)
from readings
