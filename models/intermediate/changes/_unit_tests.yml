unit_tests:
  - name: repeats_leave_out_warm_ups_and_failed_runs_have_no_measure
    model: int_measures
    given:
      - input: ref('int_runs')
        rows: [{run_id: a, status: ok}, {run_id: b, status: invalid}, {run_id: c, status: ok}]
      - input: ref('fct_samples')
        rows:
          - {run_id: a, metric: time_s, value: 90, is_warmup: true}
          - {run_id: a, metric: time_s, value: 3, is_warmup: false}
          - {run_id: a, metric: time_s, value: 4, is_warmup: false}
          - {run_id: a, metric: time_s, value: 5, is_warmup: false}
      - input: ref('int_stages')
        rows: [{run_id: a, origin: measured, time_s: 4}, {run_id: b, origin: measured, time_s: 1}]
      - input: ref('int_speeds')
        rows: [{run_id: c, phase: decode, rate: 50, rate_name: tokens_per_s, rate_stdev: 25}]
      - {input: ref('int_energy'), rows: []}
      - {input: ref('int_energy_candidates'), rows: []}
      - {input: ref('fct_bandwidth'), rows: []}
    expect:
      rows:
        - {run_id: a, metric: time_s, value: 4, repeats: 3, relative_stdev: 0.25, higher_is_better: false}
        - {run_id: c, metric: tokens_per_s, value: 50, repeats: null, relative_stdev: 0.5, higher_is_better: true}
