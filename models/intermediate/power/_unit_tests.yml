unit_tests:
  - name: a_step_is_a_trapezoid_and_bridges_a_missing_reading
    model: int_power_steps
    given:
      - input: ref('fct_power')
        rows:
          - {run_id: log, device: 0, sample_number: 1, sampled_at: "2026-03-01 10:00:00", power_w: 100}
          - {run_id: log, device: 0, sample_number: 2, sampled_at: "2026-03-01 10:00:01", power_w: 200}
          - {run_id: log, device: 0, sample_number: 3, sampled_at: "2026-03-01 10:00:02", power_w: null}
          - {run_id: log, device: 0, sample_number: 4, sampled_at: "2026-03-01 10:00:03", power_w: 100}
          - {run_id: log, device: 0, sample_number: 5, sampled_at: "2026-03-01 10:00:13", power_w: 0}
          - {run_id: log, device: 1, sample_number: 1, sampled_at: "2026-03-01 10:00:14", power_w: 50}
      - input: ref('int_runs')
        rows: [{run_id: log, entry_id: 1}]
    expect:
      rows:
        - {device: 0, sample_number: 1, energy_j: 150, is_gap: false}
        - {device: 0, sample_number: 2, energy_j: 300, is_gap: false}
        - {device: 0, sample_number: 4, energy_j: 500, is_gap: true}
        - {device: 0, sample_number: 5, energy_j: 0, is_gap: false}
        - {device: 1, sample_number: 1, energy_j: 0, is_gap: false}

  - name: a_window_is_interpolated_at_its_ends_and_needs_the_whole_log
    model: int_power_windows
    given:
      - input: ref('int_power_pairs')
        format: sql
        rows: >-
          select *, 'here' as site, false as has_log_on_other_clock, 'log' as log_id
          from (values ('inside', 1000000::bigint, 5000000::bigint), ('late', 5000000, 7000000))
          as pairs (run_id, start_us, end_us)
      - input: ref('int_power_steps')
        rows:
          - {run_id: log, device: 0, sample_number: 1, at_us: 0, power_w: 0, next_power_w: 600, step_s: 2, energy_j: 600}
          - {run_id: log, device: 0, sample_number: 2, at_us: 2000000, power_w: 600, next_power_w: 1200, step_s: 2, energy_j: 1800}
          - {run_id: log, device: 0, sample_number: 3, at_us: 4000000, power_w: 1200, next_power_w: 1800, step_s: 2, energy_j: 3000}
          - {run_id: log, device: 0, sample_number: 4, at_us: 6000000, power_w: 1800, energy_j: 0}
      - input: source('lake', 'power_traces')
        format: sql
        rows: select 1 as entry_id, 0 as device, 'index' as device_told_by
      - input: ref('int_runs')
        rows: [{run_id: log, entry_id: 1}, {run_id: inside, entry_id: 2}, {run_id: late, entry_id: 3}]
      - input: ref('int_throughput')
        rows:
          - {run_id: inside, phase: total, tokens: 900, requests: 4}
          - {run_id: inside, phase: output, tokens: 100, requests: 4}
    expect:
      rows:
        - {run_id: inside, gpu_energy_wh: 1, tokens: 100, queries: 4, fault: null}
        - {run_id: late, gpu_energy_wh: null, tokens: null, queries: null, fault: partly_covered}
