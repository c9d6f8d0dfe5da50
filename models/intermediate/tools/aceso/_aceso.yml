unit_tests:
  - name: time_is_the_slowest_stage_and_memory_that_of_the_fullest_measured
    model: int_aceso__predictions
    given:
      - input: ref('int_aceso__timings')
        rows:
          - {run_id: p, origin: predicted, stage: 0, time_s: 8, memory_bytes: 40}
          - {run_id: p, origin: predicted, stage: 1, time_s: 9, memory_bytes: 70}
      - input: ref('int_aceso__entries')
        rows: [{run_id: p, is_chosen: true}]
      - input: ref('int_aceso__pairs')
        rows: [{run_id: m, predicted_run_id: p, time_s: 10, memory_bytes: 50, memory_stage: 0}]
    expect:
      rows:
        - {metric: time, actual: 10, predicted: 9, predicted_max_bytes: null}
        - {metric: memory, actual: 50, predicted: 40, predicted_max_bytes: 70}
