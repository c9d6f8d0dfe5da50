select
    run_id,
    device,
    sample_number,
    sampled_at,
    power_w
from {{ ref('int_power_readings') }}
order by run_id, device, sample_number
