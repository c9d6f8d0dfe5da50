select
    machine_id,
    machine_name as name,
    cpu_name,
    architecture,
    physical_cores,
    logical_cores,
    {{ finite('mentions.max_frequency_mhz') }} as max_frequency_mhz,
    memory_bytes,
    gpu_names,
    {{ whole('mentions.gpu_memory_bytes') }} as gpu_memory_bytes
from {{ ref('int_machine_mentions') }} as mentions
-- The memory that a system reports varies a little from boot to boot.
qualify 1 = row_number() over (
        partition by machine_id
        order by memory_bytes desc, mentions.max_frequency_mhz desc, mentions.gpu_memory_bytes asc, architecture asc
    )
order by machine_id
