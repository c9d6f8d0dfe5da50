-- One row per repeat of a measurement.
{{ config(materialized='ephemeral') }}
with metrics as (
    select
        run_id,
        phase,
        warmups,
        unnest(map_keys(samples)) as metric,
        unnest(map_values(samples)) as repeats
    from {{ ref('int_samples') }}
),

samples as (
    select
        run_id,
        phase,
        metric,
        warmups,
        generate_subscripts(repeats, 1) as repeat_number,
        unnest(repeats) as written
    from metrics
)

select
    run_id,
    phase,
    metric,
    repeat_number,
    {{ finite('written') }} as value,
    repeat_number <= coalesce(warmups, 0) as is_warmup
from samples
