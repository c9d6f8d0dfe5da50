with staged as (
    {{ staged('bandwidth', {
        'entry_id': 'bigint', 'test': 'varchar', 'size_bytes': 'bigint', 'bytes_per_s': 'double', 'time_s': 'double',
    }) }}
)

select
    runs.run_id,
    staged.test,
    staged.size_bytes,
    {{ finite('staged.bytes_per_s') }} as bytes_per_s,
    {{ finite('staged.time_s') }} as time_s
from staged
inner join {{ ref('int_runs') }} as runs on staged.entry_id = runs.entry_id
order by runs.run_id, staged.test, staged.size_bytes
