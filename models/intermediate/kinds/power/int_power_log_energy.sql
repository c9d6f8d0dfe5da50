-- The whole energy of each power log.
with devices as (
    select
        entry_id,
        sum(energy_j) as energy_j,
        sum(step_s) as duration_s
    from {{ ref('int_power_steps') }}
    where step_s > 0
    group by entry_id, device
)

select
    entry_id,
    'run' as phase,
    'gpu' as boundary,
    true as uses_gpu,
    {{ joules_to_wh('sum(energy_j)') }} as gpu_energy_wh,
    gpu_energy_wh as total_energy_wh,
    sum(energy_j / devices.duration_s) as mean_power_w,
    max(devices.duration_s) as duration_s
from devices
group by entry_id
