models:
  - name: mart_efficiency_frontier
    description: >-
      One row per setup within its group, from its latest good sitting, and whether any other beats it on speed, latency and
      energy together.
    data_tests:
      - unique_grain: {arguments: {columns: [comparison_group, series_id]}}
    columns:
      - name: comparison_group
        description: >-
          A group of mart_throughput_ranking, split by how energy was measured. Setups with no energy form a group of
          their own, judged on speed and latency.
      - name: group_size
        description: "{{ doc('group_size') }}"
      - name: phase
        description: "{{ doc('phase') }}"
      - name: model
        description: "{{ doc('model') }}"
      - name: hardware
        description: "{{ doc('hardware') }}"
      - name: differs_by
        description: "{{ doc('differs_by') }}"
      - name: is_pareto
        description: >-
          True unless another setup is as good on speed, latency and energy, and better on one of them. An unknown
          latency counts as the worst.
      - name: dominated_by_run_id
        data_tests:
          - relationships: {arguments: {to: "ref('dim_runs')", field: run_id}}
        description: >-
          Of the setups on the frontier that beat this one, the run with the least energy. NULL on the frontier.
      - name: dominated_by
        description: That setup, in words.
      - name: speed
        description: >-
          The rate, in the unit of speed_metric. Servers that keep up with a fixed rate count as equally fast.
      - name: speed_metric
        description: The column of fct_throughput that speed is.
      - name: latency_s
        description: The latency, of the kind that latency_metric names.
      - name: latency_metric
        description: >-
          The kind of latency that most of the group reports: of a request or batch, or else per token.
      - name: energy_j
        description: The energy of this phase for one token or query, without lost passes.
      - name: energy_metric
        description: >-
          What energy_j is: `gpu_j_per_token`, `gpu_j_per_query`, `total_j_per_token` or `total_j_per_query`.
      - name: tokens_per_s
        description: "{{ doc('tokens_per_s') }}"
      - name: price_per_hour
        description: >-
          The label of that name: the price of all the setup's devices, in any currency.
      - name: cost_per_million_tokens
        description: The price of the time that a million of this phase's tokens take, in that currency.
      - name: flags
        description: "{{ doc('flags') }}"
      - name: task
        description: "{{ doc('task') }}"
      - name: batch_size
        description: "{{ doc('batch_size') }}"
      - name: place
        description: "{{ doc('place') }}"
      - name: run_id
        data_tests:
          - not_null
          - relationships: {arguments: {to: "ref('dim_runs')", field: run_id}}
        description: "{{ doc('run_id') }}"
      - name: series_id
        description: "{{ doc('series_id') }}"
      - name: runs
        description: "{{ doc('runs') }}"
      - name: tool
        description: "{{ doc('tool') }}"
      - name: variant
        description: "{{ doc('variant') }}"
      - name: base_model
        description: "{{ doc('base_model') }}"
      - name: quantization
        description: "{{ doc('quantization') }}"
      - name: device_id
        description: "{{ doc('device_id') }}"
      - name: device_family
        description: "{{ doc('device_family') }}"
      - name: devices
        description: "{{ doc('devices') }}"

unit_tests:
  - name: a_setup_stays_on_the_frontier_while_it_is_best_at_something
    model: mart_efficiency_frontier
    given:
      - input: ref('int_tradeoffs')
        rows:
          - {run_id: a, comparison_group: g, speed: 500, tokens_per_s: 500, latency_s: 1, energy_j: 2}
          - {run_id: b, comparison_group: g, speed: 100, tokens_per_s: 100, latency_s: 5, energy_j: 1}
          - {run_id: c, comparison_group: g, speed: 500, tokens_per_s: 500, latency_s: 2, energy_j: 2}
      - input: ref('int_runs')
        rows: [{run_id: a}, {run_id: b}, {run_id: c}]
      - {input: ref('int_setting_kinds'), rows: []}
    expect:
      rows:
        - {run_id: a, is_pareto: true, dominated_by_run_id: null}
        - {run_id: b, is_pareto: true, dominated_by_run_id: null}
        - {run_id: c, is_pareto: false, dominated_by_run_id: a}
