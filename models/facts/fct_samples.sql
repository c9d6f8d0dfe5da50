with staged as (
    {{ staged('samples', {
        'entry_id': 'bigint', 'phase': 'varchar', 'warmups': 'bigint', 'samples': 'map(varchar, double[])',
    }) }}
),

metrics as (
    select
        runs.run_id,
        staged.phase,
        staged.warmups,
        unnest(map_keys(staged.samples)) as metric,
        unnest(map_values(staged.samples)) as repeats
    from staged
    inner join {{ ref('int_runs') }} as runs on staged.entry_id = runs.entry_id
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
