with readings as (
    select
        runs.run_id,
        traces.device,
        generate_subscripts(traces.sampled_at, 1) as sample_number,
        unnest(traces.sampled_at) as sampled_at,
        unnest(traces.power_w) as reading
    from {{ source('lake', 'power_traces') }} as traces
    inner join {{ ref('int_runs') }} as runs on traces.entry_id = runs.entry_id
)

select
    run_id,
    device,
    sample_number,
    sampled_at,
    {{ finite('reading') }} as power_w
from readings
order by run_id, device, sample_number
