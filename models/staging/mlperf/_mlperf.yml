sources:
  - name: lake
    database: lake
    schema: main
    tables:
      - name: mlperf_results
        description: One row per run of LoadGen.
      - name: mlperf_power
        description: One row per run with a wall meter's readings.
      - name: mlperf_systems
        description: One row per described system.

unit_tests:
  - name: wall_energy_is_the_mean_of_valid_readings_over_a_covered_window
    model: stg_mlperf__windows
    given:
      - input: source('lake', 'mlperf_power')
        format: sql
        rows: >-
          select 9.0::double as window_s, *
          from (values (1, [2.0, 4.0, 6.0]::double[], [300.0, -1.0, 500.0]::double[]), (2, [1.0], [400.0]))
          as logs (entry_id, offsets_s, watts)
      - input: ref('stg_mlperf__results')
        format: sql
        rows: >-
          select unnest([1, 2]) as entry_id, 'work' as workload, 5 as queries, 40 as sample_count,
          null::double as tokens_per_s
    expect:
      format: sql
      rows: >-
        select 9 as duration_s, 'run' as phase, 'wall' as boundary, 'work' as workload, 5 as queries, null as tokens,
        'samples/kWh' as efficiency_unit, *
        from (values (1, true, 4, 1, 40000), (2, false, 8, null, null))
        as runs (entry_id, is_covered, longest_gap_s, total_energy_wh, efficiency_per_kwh)
