unit_tests:
  - name: a_step_is_a_trapezoid_and_bridges_a_missing_reading
    model: int_power_steps
    given:
      - input: ref('int_power_readings')
        format: sql
        rows: >-
          select 'log' as run_id, 1 as entry_id, null::varchar as timezone, device, sample_number, power_w,
          timestamp '2026-03-01 10:00:00' + to_seconds(at_s) as sampled_at
          from (values (0, 1, 0, 100), (0, 2, 1, 200), (0, 3, 2, null), (0, 4, 3, 100), (0, 5, 13, 0), (1, 1, 14, 50))
          as readings (device, sample_number, at_s, power_w)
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
          select *, 2 as entry_id, 'here' as site, false as has_log_on_other_clock, 'log' as log_id
          from (values ('inside', 1000000::bigint, 5000000::bigint), ('late', 5000000, 7000000))
          as pairs (run_id, start_us, end_us)
      - input: ref('int_power_steps')
        rows:
          - {run_id: log, device: 0, sample_number: 1, at_us: 0, power_w: 0, next_power_w: 600, step_s: 2, energy_j: 600}
          - {run_id: log, device: 0, sample_number: 2, at_us: 2000000, power_w: 600, next_power_w: 1200, step_s: 2, energy_j: 1800}
          - {run_id: log, device: 0, sample_number: 3, at_us: 4000000, power_w: 1200, next_power_w: 1800, step_s: 2, energy_j: 3000}
          - {run_id: log, device: 0, sample_number: 4, at_us: 6000000, power_w: 1800, energy_j: 0}
      - {input: ref('int_power'), rows: [{run_id: log, device: 0, has_index: true}]}
      - input: ref('int_throughput')
        rows:
          - {run_id: inside, phase: total, tokens: 900, requests: 4}
          - {run_id: inside, phase: output, tokens: 100, requests: 4}
    expect:
      rows:
        - {run_id: inside, gpu_energy_wh: 1, tokens: 100, queries: 4, fault: null}
        - {run_id: late, gpu_energy_wh: null, tokens: null, queries: null, fault: partly_covered}
