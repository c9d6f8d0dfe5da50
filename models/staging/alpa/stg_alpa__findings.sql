{{ config(meta={'looks_up': ['lake.runs']}) }}
select
    runs.entry_id,
    'rate_may_be_total' as check_name,
    'warning' as severity,
    'it ran on several clusters, where this fork of Alpa appears to give the TFLOP/s of all GPUs; it is not ranked'
        as message,
    cases.tflops as reported_value
from {{ source('lake', 'alpa_cases') }} as cases
inner join {{ source('lake', 'runs') }} as runs on cases.entry_id = runs.entry_id
where len(cases.devices) > 1 and runs.status = 'ok' and cases.tflops > 0
