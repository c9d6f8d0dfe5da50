{{ measurements(
    'throughput',
    {
        'phase': 'varchar', 'phase_role': 'varchar', 'workload': 'varchar', 'tokens': 'bigint', 'repeats': 'bigint',
        'rate_stdev': 'double', 'unranked_reason': 'varchar', 'is_token_count_a_ceiling': 'boolean',
        'concurrency': 'bigint', 'offered_requests_per_s': 'double', 'requests': 'bigint', 'failed_requests': 'bigint',
    },
    [
        'tokens_per_s', 'samples_per_s', 'requests_per_s', 'tflops_per_device',
        'latency_mean_s', 'latency_stdev_s', 'latency_p50_s', 'latency_p90_s', 'latency_p95_s', 'latency_p99_s',
        'ttft_mean_s', 'ttft_p50_s', 'ttft_p90_s', 'ttft_p95_s', 'ttft_p99_s',
        'tpot_mean_s', 'tpot_p50_s', 'tpot_p90_s', 'tpot_p95_s', 'tpot_p99_s',
        'itl_mean_s', 'itl_p50_s', 'itl_p90_s', 'itl_p95_s', 'itl_p99_s',
        'peak_ram_bytes', 'peak_device_memory_bytes', 'model_size_bytes',
    ],
) }}
