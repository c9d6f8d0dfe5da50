-- One row per run. The file gives neither lengths nor batch size, so there is no rate and no workload.
select
    entry_id,
    'total' as phase,
    len(latencies) as repeats,
    avg_latency as latency_mean_s,
    {{ list_stdev('latencies') }} as latency_stdev_s,
    p50 as latency_p50_s,
    p90 as latency_p90_s,
    p99 as latency_p99_s
from {{ source('lake', 'vllm_latencies') }}
