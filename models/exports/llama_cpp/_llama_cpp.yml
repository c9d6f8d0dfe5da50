unit_tests:
  - name: milliseconds_per_token_invert_the_rate_and_a_missing_rate_stays_missing
    model: int_export_llama_cpp
    given:
      - {input: ref('int_runs'), rows: [{run_id: a, entry_id: 1}]}
      - input: ref('stg_llama_cpp__log_phases')
        rows: [{entry_id: 1, phase: decode, tokens_per_s: 30.004}, {entry_id: 1, phase: prefill, tokens_per_s: null}]
      - input: ref('stg_llama_cpp__log_written')
        format: sql
        rows: |
          select 1 as entry_id, 1 as batch_size, 8 as n_predict, 512 as ctx_size, 4 as threads, 40 as top_k,
            0.5 as top_p, false as numa, 7 as n_eval, 0 as n_p_eval, 8 as n_sample, 1 as t_eval_us, 1 as t_load_us,
            0 as t_p_eval_us, 1 as t_sample_us
    expect: {rows: [{mst_eval: 33.33, ts_eval: 30.0, mst_p_eval: null, ts_p_eval: null}]}
