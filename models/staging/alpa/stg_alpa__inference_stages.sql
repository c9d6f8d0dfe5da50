-- One row per inference case and stage.
{{ config(meta={'looks_up': ['lake.runs']}) }}
select
    cases.entry_id,
    'measured' as origin,
    'complete' as status,
    unnest(range(greatest(len(cases.stage_latencies_s), len(cases.stage_peak_bytes), len(cases.stage_weight_bytes))))
        as stage,
    unnest(cases.stage_latencies_s) as time_s,
    unnest(cases.stage_peak_bytes) as memory_bytes,
    unnest(cases.stage_weight_bytes) as weights_bytes
from {{ source('lake', 'alpa_cases') }} as cases
inner join {{ source('lake', 'runs') }} as runs on cases.entry_id = runs.entry_id
where runs.status = 'ok'
