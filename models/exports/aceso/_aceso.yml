unit_tests:
  - name: an_aceso_run_is_in_mib_and_a_megatron_baseline_is_left_out
    model: int_export_aceso
    given:
      - input: ref('int_aceso__entries')
        rows:
          - {run_id: a, is_chosen: true, status: ok, batch_size: 64, tree: /x/logs/aceso, family: gpt, size: 1.3B}
          - {run_id: b, is_chosen: true, status: ok, tree: /x/logs/megatron, family: gpt, size: 1_3B}
      - {input: ref('int_aceso__pairs'), rows: [{run_id: a, time_s: 4, memory_bytes: 3145728}, {run_id: b, time_s: 1}]}
      - input: ref('mart_prediction_error')
        rows:
          - {predictor: aceso, measured_run_id: a, metric: time, predicted: 5}
          - {predictor: aceso, measured_run_id: a, metric: memory, predicted_normal_bytes: 2097152}
    expect:
      rows: [{run_id: a, setting: small, size: '1_3B', samples_per_s: 16, predicted_s: 5, actual_mib: 3, normal_mib: 2}]
