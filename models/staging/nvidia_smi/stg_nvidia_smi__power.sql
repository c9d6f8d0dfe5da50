-- One row per log and GPU.
{{ config(materialized='ephemeral') }}
select
    entry_id,
    device,
    device_told_by = 'index' as has_index,
    sampled_at,
    power_w
from {{ source('lake', 'power_traces') }}
