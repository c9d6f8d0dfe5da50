-- One row per case. All that a failed case reports is a mark for missing, and so is 0 in any case.
{{ config(meta={'looks_up': ['lake.runs']}) }}
with cases as (
    select
        cases.*,
        runs.task,
        runs.batch_size,
        runs.status = 'ok' as has_run
    from {{ source('lake', 'alpa_cases') }} as cases
    inner join {{ source('lake', 'runs') }} as runs on cases.entry_id = runs.entry_id
)

select
    entry_id,
    if(task = 'inference', 'forward', 'train') as phase,
    -- Aceso's copy of the scripts leaves recomputed work out of this rate, where Alpa's own counts it.
    coalesce(sequence_length || '-token sequences', image_size || '-pixel images')
    || if(tflops_with_recomputation is null, '', ', recomputation not counted') as workload,
    if(has_run, nullif(tflops, 0), null) as tflops_per_device,
    if(has_run, nullif(coalesce(mean_s, list_avg(latencies_s)), 0), null) as latency_mean_s,
    -- The spread of the population, as Alpa computes it. DuckDB raises an error where that overflows.
    case
        when not has_run then null
        when len(latencies_s) > 1 and list_max(latencies_s) < 1e100 then list_stddev_pop(latencies_s)
        else stdev_s
    end as latency_stdev_s,
    if(has_run, nullif(len(latencies_s), 0), null) as repeats,
    batch_size / latency_mean_s as samples_per_s,
    if(has_run and peak_gib > 0, {{ mib_to_bytes('1024 * peak_gib') }}, null) as peak_device_memory_bytes,
    if(len(devices) > 1, 'its TFLOP/s may be the total of several clusters', null) as unranked_reason,
    if(has_run, latencies_s, null) as timed_s
from cases
