{{ measurements(
    'stages',
    {
        'origin': 'varchar', 'stage': 'bigint', 'rank': 'bigint', 'operator': 'varchar', 'start_layer': 'bigint',
        'end_layer': 'bigint', 'submesh': 'bigint', 'sharding_config': 'bigint', 'status': 'varchar',
        'max_n_succ_stages': 'bigint',
    },
    [
        'time_s', 'forward_time_s', 'backward_time_s', 'memory_bytes', 'normal_memory_bytes', 'reserved_memory_bytes',
        'max_module_peak_bytes', 'available_memory_bytes', 'initial_memory_bytes', 'intermediate_memory_bytes',
        'input_bytes', 'output_bytes', 'weights_bytes', 'activations_bytes', 'forward_reserved_bytes',
        'backward_reserved_bytes',
    ],
) }}
