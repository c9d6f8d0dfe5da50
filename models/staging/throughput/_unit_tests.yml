unit_tests:
  - name: one_token_steps_of_a_prompt_are_found_among_the_decoded_tokens
    model: stg_llama_cpp_log
    given:
      - input: source('lake', 'llama_cpp_logs')
        format: sql
        rows: >-
          select 1 as entry_id, 0 as n_p_eval, 0 as t_p_eval_us, 30 as n_eval, 500000 as t_eval_us, 11 as n_sample,
          1000 as t_sample_us, 2000000 as t_load_us, 11 as n_predict
    expect:
      format: sql
      rows: >-
        select 1 as entry_id, '{"prompt_tokens":20}'::json as settings, *
        from (values
          ('prefill', 'work', '20-token prompt', null, null, null, null, null, true),
          ('decode', 'work', '20-token prompt, 11 new tokens', 30, 0.5, 60, 1, 20, false),
          ('sample', 'overlap', '11 new tokens', 11, 0.001, 11000, 1, null, false),
          ('load_model', 'setup', null, null, 2, null, 1, null, false)
        ) as phases (
          phase, phase_role, workload, tokens, latency_mean_s, tokens_per_s, repeats, prompt_tokens_in_decode,
          has_settings
        )

  - name: bandwidth_is_in_mib_and_zero_is_missing
    model: stg_bandwidth
    given:
      - input: source('lake', 'bandwidth_points')
        format: sql
        rows: >-
          select 1 as entry_id, 'reads' as test, * from (values (256, 1024.0), (512, 0)) as points (size_bytes, mib_per_s)
    expect:
      format: sql
      rows: >-
        select 1 as entry_id, 'reads' as test, *
        from (values (256, 1073741824), (512, null)) as points (size_bytes, bytes_per_s)

  - name: a_spread_comes_from_the_repeats_and_one_repeat_has_none
    model: stg_llama_bench
    given:
      - input: source('lake', 'entries')
        format: sql
        rows: select * from (values (1, 'a'), (2, 'b')) as entries (entry_id, record_id)
      - input: source('lake', 'llama_bench_tests')
        format: sql
        rows: >-
          select null::bigint as model_size, 1.5 as printed_size, 'GiB' as printed_size_unit, *
          from (values
            (1, 6, 0, 0, 3.5, 2.0::double, 2e9, [6.0, 3.0, 2.0], [1e9, 2e9, 3e9]),
            (2, 6, 2, 64, 4.0, 0.0, 2e9, [4.0], [2e9])
          ) as tests (entry_id, n_prompt, n_gen, n_depth, avg_ts, stddev_ts, avg_ns, samples_ts, samples_ns)
    expect:
      format: sql
      rows: >-
        select 2 as latency_mean_s, 1610612736 as model_size_bytes, *
        from (values
          (1, 'prefill', '6-token prompt', 6, 3.5, 3, 2, 1, map {'tokens_per_s': [6.0, 3.0, 2.0]}),
          (2, 'total', '6-token prompt, 2 new tokens, at depth 64', 8, 4, 1, null, null, map {'tokens_per_s': [4.0]})
        ) as tests (entry_id, phase, workload, tokens, tokens_per_s, repeats, rate_stdev, latency_stdev_s, samples)

  - name: a_shared_prompt_is_read_once_and_an_empty_phase_has_no_row
    model: stg_llama_batched_bench
    given:
      - input: source('lake', 'llama_batched_points')
        format: sql
        rows: >-
          select 1 as entry_id, 100 as pp, 0 as tg, 4 as pl, true as is_pp_shared, false as is_tg_separate,
          200.0 as speed_pp, null::double as speed_tg, 200.0 as speed, 0.5 as t_pp, 0.0 as t_tg, 0.5 as t
    expect:
      format: sql
      rows: >-
        select 1 as entry_id, 4 as concurrency, 100 as tokens, 200 as tokens_per_s, 0.5 as latency_mean_s, 1 as repeats, *
        from (values
          ('prefill', 'work', '100-token shared prompt'), ('total', 'overlap', '100-token shared prompt, 0 new tokens')
        ) as phases (phase, phase_role, workload)

  - name: an_offline_runs_requests_are_described_to_two_digits
    model: stg_vllm_throughput
    given:
      - input: source('lake', 'vllm_throughputs')
        format: sql
        rows: >-
          select 1 as entry_id, 10 as num_requests, 11520 as total_num_tokens, 576 as tokens_per_second,
          0.5 as requests_per_second
    expect:
      format: sql
      rows: >-
        select 1 as entry_id, 'total' as phase, 1200 as about_total_len, 11520 as tokens, 576 as tokens_per_s,
        '10 requests at once, each of about 1200 prompt and new tokens' as workload, 0.5 as requests_per_s,
        10 as requests, 1 as repeats, '{"about_total_len":1200}'::json as settings

  - name: wall_energy_is_the_mean_of_valid_readings_over_a_covered_window
    model: stg_mlperf_energy
    given:
      - input: source('lake', 'mlperf_power')
        format: sql
        rows: >-
          select 9.0::double as window_s, *
          from (values (1, [2.0, 4.0, 6.0]::double[], [300.0, -1.0, 500.0]::double[]), (2, [1.0], [400.0]))
          as logs (entry_id, offsets_s, watts)
      - input: ref('stg_mlperf')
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
        as runs (entry_id, has_energy, longest_gap_s, total_energy_wh, efficiency_per_kwh)

  - name: unstated_lengths_are_coarse_and_a_missing_total_is_worked_out
    model: stg_serving
    given:
      - input: source('lake', 'serving_results')
        format: sql
        rows: >-
          select 1 as entry_id, 10.0 as duration, 8 as completed, 10 as num_prompts, 4 as max_concurrency,
          2.0::double as request_rate, 8183 as total_input_tokens, 1817 as total_output_tokens,
          181.7 as output_throughput, null::bigint as failed, null::bigint as requested_input_len,
          null::bigint as requested_output_len, null::varchar as dataset_name, null::varchar as ramp_up_strategy,
          {%- for name in [
            'burstiness', 'ramp_up_start_rps', 'ramp_up_end_rps', 'random_range_ratio', 'request_throughput',
            'total_token_throughput',
          ] %} null::double as {{ name }},{% endfor %}
          {%- for name in ['e2el', 'ttft', 'tpot', 'itl'] %}{% for statistic in ['mean', 'median', 'p90', 'p95', 'p99'] %}
          500.0 as {{ statistic }}_{{ name }}_ms,{% endfor %}{% endfor %}
          0.0 as std_e2el_ms
    expect:
      format: sql
      rows: >-
        select 1 as entry_id, 'about 1000 prompt tokens, about 256 new tokens, 2 requests/s offered' as workload,
        0.8 as requests_per_s, 1 as repeats, 8 as requests, 2 as failed_requests, 4 as concurrency,
        2 as offered_requests_per_s, null as latency_stdev_s,
        {%- for name in ['latency', 'ttft', 'tpot', 'itl'] %}{% for statistic in ['mean', 'p50', 'p90', 'p95', 'p99'] %}
        0.5 as {{ name }}_{{ statistic }}_s,{% endfor %}{% endfor %}
        '{"about_input_len":1000,"about_output_len":256}'::json as settings, *
        from (values ('output', 'work', 1817, 181.7, false), ('total', 'overlap', 10000, 1000, true))
        as phases (phase, phase_role, tokens, tokens_per_s, has_settings)
