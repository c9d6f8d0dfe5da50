models:
  - name: mart_throughput_ranking
    description: >-
      One row per setup and work phase within its comparison group, from its latest good run.
    data_tests:
      - unique_grain: {arguments: {columns: [comparison_group, series_id]}}
    columns:
      - name: comparison_group
        description: "{{ doc('comparison_group') }}"
      - name: group_size
        description: "{{ doc('group_size') }}"
      - name: phase
        description: "{{ doc('phase') }}"
      - name: rank
        description: 1 is the fastest. Equal figures share a rank.
      - name: rank_within_model
        description: "{{ doc('rank_within_model') }}"
      - name: model
        description: "{{ doc('model') }}"
      - name: hardware
        description: "{{ doc('hardware') }}"
      - name: differs_by
        description: "{{ doc('differs_by') }}"
      - name: ranked_by
        description: The column that the group is ranked by.
      - name: tokens_per_s
        description: "{{ doc('tokens_per_s') }}"
      - name: samples_per_s
        description: "{{ doc('samples_per_s') }}"
      - name: requests_per_s
        description: "{{ doc('requests_per_s') }}"
      - name: tflops_per_device
        description: "{{ doc('tflops_per_device') }}"
      - name: rate_stdev
        description: "{{ doc('rate_stdev') }}"
      - name: repeats
        description: "{{ doc('repeats') }}"
      - name: pct_of_best
        description: The speed as a percentage of the group's best.
      - name: latency_mean_s
        description: "{{ doc('latency_mean_s') }}"
      - name: flags
        description: "{{ doc('flags') }}"
      - name: task
        description: "{{ doc('task') }}"
      - name: batch_size
        description: "{{ doc('batch_size') }}"
      - name: started_at
        description: "{{ doc('started_at') }}"
      - name: place
        description: "{{ doc('place') }}"
      - name: run_id
        description: "{{ doc('run_id') }}"
      - name: series_id
        description: "{{ doc('series_id') }}"
