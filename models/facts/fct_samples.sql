{{ config(meta={'by_run': true}) }}
select
    run_id,
    phase,
    metric,
    repeat_number,
    value,
    is_warmup
from {{ ref('int_repeats') }}
