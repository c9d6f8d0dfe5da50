-- What each known setting is. A row with no format holds for every format that has no row of its own for the setting.
{{ union_of(
    'roles',
    [
        ref('stg_common__roles'),
        ref('stg_llama_cpp__roles'),
        ref('stg_optimum__roles'),
        ref('stg_vllm__roles'),
    ],
    {'format': 'varchar', 'setting': 'varchar', 'role': 'varchar', 'default_value': 'varchar', 'stands_for': 'varchar'},
) }}
