select
    entry_id,
    'total' as phase,
    map { 'latency_s': latencies } as samples
from {{ source('lake', 'vllm_latencies') }}
