with odd as (
    {%- for model, part in [
        ('int_energy', 'phase'), ('int_throughput', 'phase'), ('int_stages', "coalesce(operator, 'stage ' || stage, 'a stage')")
    ] %}
        select
            run_id,
            {{ part }} as part,
            unnest(odd_values)['name'] as name,
            unnest(odd_values)['value'] as value
        from {{ ref(model) }}
        where odd_values is not null
        union all
    {%- endfor %}
    select
        runs.run_id,
        points.test as part,
        'MiB/s' as name,
        points.mib_per_s as value
    from {{ source('lake', 'bandwidth_points') }} as points
    inner join {{ ref('int_runs') }} as runs on points.entry_id = runs.entry_id
    where not points.mib_per_s between 0 and 1e300
)

select
    run_id,
    if(value < 0 and isfinite(value), 'negative_value', 'non_finite_value') as check_name,
    'error' as severity,
    min(name || ' of ' || part || ' is ' || printf('%g', value))
    || if(count(*) > 1, ' (' || count(*) || ' such values in all)', '')
    || if(check_name = 'negative_value', '; it is kept, but never ranked', '; it is NULL in the tables') as message,
    arg_min(value, name || ' of ' || part || ' is ') as reported_value
from odd
group by run_id, check_name
