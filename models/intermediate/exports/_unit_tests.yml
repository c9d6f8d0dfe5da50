unit_tests:
  - name: milliseconds_per_token_invert_the_rate_and_a_missing_rate_stays_missing
    model: int_export_llama_cpp
    given:
      - {input: ref('int_runs'), rows: [{run_id: a, entry_id: 1, format: llama_cpp_log}]}
      - input: ref('fct_throughput')
        rows: [{run_id: a, phase: decode, tokens_per_s: 30.004}, {run_id: a, phase: prefill, tokens_per_s: null}]
      - input: source('lake', 'llama_cpp_logs')
        format: sql
        rows: |
          select 1 as entry_id, 1 as batch_size, 8 as n_predict, 512 as ctx_size, 4 as threads, 40 as top_k,
            0.5 as top_p, false as numa, 7 as n_eval, 0 as n_p_eval, 8 as n_sample, 1 as t_eval_us, 1 as t_load_us,
            0 as t_p_eval_us, 1 as t_sample_us
    expect: {rows: [{mst_eval: 33.33, ts_eval: 30.0, mst_p_eval: null, ts_p_eval: null}]}

  - name: an_aceso_run_is_in_mib_and_a_megatron_baseline_is_left_out
    model: int_export_aceso
    given:
      - input: ref('int_runs')
        rows: [{run_id: a, entry_id: 1, status: ok, batch_size: 64}, {run_id: b, entry_id: 2, status: ok}]
      - {input: ref('int_entries'), rows: [{record_id: a, entry_id: 1}, {record_id: b, entry_id: 2}]}
      - {input: ref('int_aceso_pairs'), rows: [{run_id: a, time_s: 4, memory_bytes: 3145728}, {run_id: b, time_s: 1}]}
      - input: ref('mart_prediction_error')
        rows:
          - {predictor: aceso, measured_run_id: a, metric: time, predicted: 5}
          - {predictor: aceso, measured_run_id: a, metric: memory, predicted_normal_bytes: 2097152}
      - input: source('lake', 'aceso_setups')
        format: sql
        rows: |
          select 1 as entry_id, '/x/logs/aceso' as tree, 'gpt' as family, '1.3B' as size
          union all
          select 2, '/x/logs/megatron', 'gpt', '1_3B'
    expect:
      rows: [{run_id: a, setting: small, size: '1_3B', samples_per_s: 16, predicted_s: 5, actual_mib: 3, normal_mib: 2}]
