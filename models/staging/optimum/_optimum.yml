sources:
  - name: lake
    database: lake
    schema: main
    tables:
      - name: optimum_runs
        description: One row per run, with the work that its config asks for.
      - name: optimum_phases
        description: One row per run and phase.
      - name: optimum_early_phases
        description: One row per run and phase, of releases before 0.1.
      - name: energy_score_reports
        description: One row per report of AI Energy Score's harness.

unit_tests:
  - name: a_lost_prefill_and_a_lost_generation_are_left_out_of_their_own_series
    model: stg_optimum__phases
    given:
      - input: source('lake', 'optimum_phases')
        format: sql
        rows: >-
          select 1 as entry_id, phase, null::double as cpu_kwh, null::double as ram_kwh, kwh::double as gpu_kwh,
          kwh::double as total_kwh, passes::double[] as pass_gpu_kwh, passes::double[] as pass_total_kwh,
          efficiency::double as efficiency, 'tokens/kWh' as efficiency_unit, null::double as throughput,
          null::varchar as throughput_unit, []::double[] as latencies_s, null::bigint as latency_count,
          null::double as latency_mean_s, null::double as latency_stdev_s, null::double as latency_p50_s,
          null::double as latency_p90_s, null::double as latency_p95_s, null::double as latency_p99_s,
          null::double as max_ram_mb, null::double as max_process_vram_mb, null::double as max_reserved_mb
          from (values ('prefill', 3, [4, 0, 4, 4], 100), ('decode', 4.5, [6, 10, -4, 6], 20))
          as phases (phase, kwh, passes, efficiency)
      - input: source('lake', 'optimum_runs')
        format: sql
        rows: >-
          select 1 as entry_id, 'energy_star' as scenario, 'cuda' as device, null::varchar as dataset_name,
          10 as num_samples, 1 as batch_size, null::bigint as sequence_length, 10 as max_new_tokens,
          10 as min_new_tokens, null::bigint as num_beams, null::varchar as other_work,
          null::bigint as train_batch_size, null::bigint as accumulation_steps, null::bigint as replicas,
          null::bigint as processes, null::bigint as nodes, 2::double as tracked_kwh, 1::double as tracked_co2_kg,
          true as is_generation_tracked
    expect:
      rows:
        - {phase: prefill, tokens: 300, gpu_energy_wh: 3000, repaired_gpu_energy_wh: 4000, lost_passes: 1, co2_kg: 1.5}
        - {phase: decode, tokens: 90, gpu_energy_wh: 4500, repaired_gpu_energy_wh: 6000, lost_passes: 1, co2_kg: 2.25}

  - name: the_work_is_that_of_one_step_and_of_all_processes
    model: stg_optimum__phases
    given:
      - input: source('lake', 'optimum_phases')
        format: sql
        rows: >-
          select entry_id, phase, null::double as cpu_kwh, null::double as ram_kwh, kwh::double as gpu_kwh,
          kwh::double as total_kwh, []::double[] as pass_gpu_kwh, []::double[] as pass_total_kwh,
          efficiency::double as efficiency, 'tokens/kWh' as efficiency_unit, throughput::double as throughput,
          'samples/s' as throughput_unit, []::double[] as latencies_s, 40::bigint as latency_count,
          0.5::double as latency_mean_s, null::double as latency_stdev_s, null::double as latency_p50_s,
          null::double as latency_p90_s, null::double as latency_p95_s, null::double as latency_p99_s,
          null::double as max_ram_mb, null::double as max_process_vram_mb, null::double as max_reserved_mb
          from (values (1, 'train', null, null, 1280), (2, 'decode', 2, 20, null))
          as phases (entry_id, phase, kwh, efficiency, throughput)
      - input: source('lake', 'optimum_runs')
        format: sql
        rows: >-
          select entry_id, scenario, 'cuda' as device, null::varchar as dataset_name,
          null::bigint as num_samples, 8 as batch_size, null::bigint as sequence_length, 11 as max_new_tokens,
          11 as min_new_tokens, null::bigint as num_beams, null::varchar as other_work,
          8 as train_batch_size, 4 as accumulation_steps, 2 as replicas, 2 as processes, 1 as nodes,
          null::double as tracked_kwh, null::double as tracked_co2_kg, null::boolean as is_generation_tracked
          from (values (1, 'training'), (2, 'inference')) as runs (entry_id, scenario)
    expect:
      rows:
        - {phase: train, samples_per_s: 128, tokens: null}
        - {phase: decode, samples_per_s: null, tokens: 80}
