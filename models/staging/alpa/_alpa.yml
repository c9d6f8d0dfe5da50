sources:
  - name: lake
    database: lake
    schema: main
    tables:
      - name: alpa_cases
        description: One row per case of the benchmark.
      - name: alpa_stages
        description: One row per profile and candidate stage.
      - name: alpa_modules
        description: One row per profile, candidate stage and module.

unit_tests:
  - name: an_alpa_stage_counts_each_variable_once
    model: stg_alpa__profile_stages
    given:
      - input: source('lake', 'alpa_stages')
        format: sql
        rows: >-
          select 1 as entry_id, 0 as start_layer, 0 as end_layer, 0 as submesh, 0 as config, 2 as n_modules,
          1000.0 as available_memory, [100.0] as initial_var_sizes, null::double as compute_cost,
          null::double as max_n_succ_stages
      - input: source('lake', 'alpa_modules')
        format: sql
        rows: >-
          select 1 as entry_id, 0 as start_layer, 0 as end_layer, 0 as submesh, 0 as config, 1.0 as peak_memory, *
          from (values
            (0, 1.0::double, 5.0, ['w', 'x'], [40.0, 7.0], [false, false], ['a'], [60.0], []::bigint[], []::bigint[]),
            (1, 2.0, 30.0, ['w', 'a', 'g'], [40.0, 60.0, 40.0], [false, false, true], ['h'], [40.0], [2], [0])
          ) as modules (
            module, compute_cost, temp_buffer_size, invar_names, invar_sizes, donated_invars, outvar_names,
            outvar_sizes, acc_grad_invars_indices, acc_grad_outvars_indices
          )
    expect:
      format: sql
      rows: >-
        select 1 as entry_id, 'profiled' as origin, 0 as start_layer, 0 as end_layer, 0 as submesh,
        0 as sharding_config, 'complete' as status, 3 as time_s, 1 as forward_time_s, 2 as backward_time_s,
        1 as max_module_peak_bytes, 170 as memory_bytes, 1000 as available_memory_bytes, 100 as initial_memory_bytes,
        100 as intermediate_memory_bytes, 6 as max_n_succ_stages
