unit_tests:
  - name: time_is_the_slowest_stage_and_memory_that_of_the_fullest_measured
    model: int_aceso_errors
    given:
      - input: ref('int_stages')
        rows:
          - {run_id: p, origin: predicted, stage: 0, time_s: 8, memory_bytes: 40}
          - {run_id: p, origin: predicted, stage: 1, time_s: 9, memory_bytes: 70}
      - input: ref('int_runs')
        rows: [{run_id: p, entry_id: 1}]
      - input: ref('int_aceso_pairs')
        rows: [{run_id: m, predicted_run_id: p, time_s: 10, memory_bytes: 50, memory_stage: 0}]
      - {input: "source('lake', 'runs')", format: sql, rows: "select 1 as entry_id, 'plan' as config_name"}
      - {input: "source('lake', 'aceso_setups')", format: sql, rows: "select 1 as entry_id, 'gpt' as family"}
    expect:
      rows:
        - {metric: time, actual: 10, predicted: 9, predicted_max_bytes: null}
        - {metric: memory, actual: 50, predicted: 40, predicted_max_bytes: 70}
