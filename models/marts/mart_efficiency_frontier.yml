models:
  - name: mart_efficiency_frontier
    description: >-
      One row per setup within its group, from its latest good run, and whether any other beats it on speed, latency and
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
        description: "{{ doc('run_id') }}"
      - name: series_id
        description: "{{ doc('series_id') }}"
