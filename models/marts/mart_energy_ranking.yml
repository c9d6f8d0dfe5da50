models:
  - name: mart_energy_ranking
    description: >-
      One row per setup within its comparison group, from its latest good run. Figures are the sum of the work phases,
      without lost passes.
    data_tests:
      - unique_grain: {arguments: {columns: [comparison_group, series_id]}}
    columns:
      - name: comparison_group
        description: "{{ doc('comparison_group') }}"
      - name: group_size
        description: "{{ doc('group_size') }}"
      - name: rank
        description: 1 is the least energy. Equal figures share a rank.
      - name: rank_within_model
        description: "{{ doc('rank_within_model') }}"
      - name: is_tied
        description: "{{ doc('is_tied') }}"
      - name: tied_with_rank
        description: "{{ doc('tied_with_rank') }}"
      - name: model
        description: "{{ doc('model') }}"
      - name: hardware
        description: "{{ doc('hardware') }}"
      - name: differs_by
        description: "{{ doc('differs_by') }}"
      - name: stars
        description: >-
          AI Energy Score's 1 to 5 stars, from five equal bands of this group's range. NULL for other benchmarks, for
          runs with no GPU, and where the group has no range.
      - name: ranked_by
        description: The column that the group is ranked by. That is GPU energy or, for runs with no GPU, the total.
      - name: gpu_wh_per_1000_queries
        description: GPU energy per 1,000 queries, which is AI Energy Score's figure.
      - name: reported_gpu_wh_per_1000_queries
        description: The same as the tool reported it, lost passes included.
      - name: total_wh_per_1000_queries
        description: All energy within the boundary per 1,000 queries.
      - name: reported_total_wh_per_1000_queries
        description: The same as the tool reported it, lost passes included.
      - name: gpu_j_per_token
        description: GPU energy of decoding per generated token. NULL where the count is not known.
      - name: total_j_per_token
        description: The same for all energy within the boundary.
      - name: repeats
        description: How many passes were measured and not lost.
      - name: tokens_per_s
        description: >-
          Tokens per second of the same run, in the phase that generates them. NULL if it measured no speed.
      - name: ttft_p99_s
        description: The 99th percentile of the seconds to the first token, in the same run.
      - name: flags
        description: "{{ doc('flags') }}"
      - name: task
        description: "{{ doc('task') }}"
      - name: batch_size
        description: "{{ doc('batch_size') }}"
      - name: boundary
        description: "{{ doc('boundary') }}"
      - name: started_at
        description: "{{ doc('started_at') }}"
      - name: place
        description: "{{ doc('place') }}"
      - name: run_id
        description: "{{ doc('run_id') }}"
      - name: series_id
        description: "{{ doc('series_id') }}"
