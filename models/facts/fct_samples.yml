models:
  - name: fct_samples
    description: >-
      One row per repeat of a measurement.
    data_tests:
      - unique_grain: {arguments: {columns: [run_id, phase, metric, repeat_number]}}
    columns:
      - name: run_id
        data_tests:
          - not_null
          - relationships: {arguments: {to: "ref('dim_runs')", field: run_id}}
        description: "{{ doc('run_id') }}"
      - name: phase
        description: "{{ doc('phase') }}"
      - name: metric
        description: What was measured. The name ends in its unit, as in latency_s or gpu_energy_wh.
      - name: repeat_number
        description: The repeat's position, from 1.
      - name: value
        description: What the repeat gave. NULL if it failed, or its energy was lost.
      - name: is_warmup
        description: >-
          Whether the repeat includes compilation or other first-time work. Leave those out of statistics.
