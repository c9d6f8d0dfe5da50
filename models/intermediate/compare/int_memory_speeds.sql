-- How fast each good bandwidth run read main memory: the best sequential read of its largest buffer.
{{ config(meta={'looks_up': ['int_runs']}) }}
select
    runs.run_id,
    runs.hardware_key,
    runs.machine_place,
    runs.ordered_at,
    arg_max(points.bytes_per_s, (points.size_bytes, points.bytes_per_s)) as memory_bytes_per_s
from {{ ref('int_bandwidth') }} as points
inner join {{ ref('int_runs') }} as runs on points.run_id = runs.run_id
where runs.status = 'ok'
    and runs.is_latest  -- which no excluded run is
    and points.test ilike 'sequential%read%'
    and points.bytes_per_s > 0
    and points.size_bytes >= {{ mib_to_bytes(32) }}  -- a run that stopped earlier measured only the caches
group by all
