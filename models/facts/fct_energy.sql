select
    run_id,
    phase,
    coalesce(phase_role, 'work') as phase_role,
    cpu_energy_wh,
    gpu_energy_wh,
    ram_energy_wh,
    total_energy_wh,
    boundary,
    queries,
    tokens,
    duration_s,
    mean_power_w,
    co2_kg,
    efficiency_per_kwh,
    efficiency_unit,
    passes,
    lost_passes,
    corrected_gpu_energy_wh,
    corrected_total_energy_wh,
    workload,
    power_run_id
from {{ ref('int_energy') }}
order by run_id, phase
