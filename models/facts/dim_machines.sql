select
    machine_id,
    machine_name as name,
    cpu_name,
    architecture,
    physical_cores,
    logical_cores,
    {{ finite('nullif(max_freq_mhz, 0)') }} as max_frequency_mhz,
    memory_bytes,
    gpu_names,
    {{ whole(mib_to_bytes('list_sum(gpu_memory_mib)')) }} as gpu_memory_bytes
from {{ ref('int_machines') }}
-- The memory that a system reports varies a little from boot to boot.
qualify row_number()
        over (partition by machine_id order by memory_bytes desc, max_freq_mhz desc, gpu_memory_mib, architecture)
    = 1
order by machine_id
