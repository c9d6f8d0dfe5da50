{{ config(materialized='ephemeral') }}
select
    entry_id,
    machine_index,
    cpu_name,
    architecture,
    physical_cores,
    logical_cores,
    nullif(max_freq_mhz, 0) as max_frequency_mhz,
    memory_bytes,
    gpu_names,
    {{ mib_to_bytes('list_sum(gpu_memory_mib)') }} as gpu_memory_bytes
from {{ source('lake', 'machines') }}
