-- One row per run, test and size.
{{ config(meta={'looks_up': ['int_runs']}) }}
{{ measurements(
    'bandwidth',
    [
        ref('stg_aceso__bandwidth'),
        ref('stg_memory_bandwidth__bandwidth'),
    ],
    {'test': 'varchar', 'size_bytes': 'bigint'},
    ['bytes_per_s', 'time_s'],
) }}
