models:
  - name: mart_energy_phases
    description: >-
      One row per work phase of each setup that mart_energy_ranking ranks per query. A run's phases add up to its
      figures there.
    data_tests:
      - unique_grain: {arguments: {columns: [comparison_group, run_id, phase]}}
    columns:
      - name: comparison_group
        description: "{{ doc('comparison_group') }}"
      - name: rank
        description: The setup's rank in mart_energy_ranking.
      - name: model
        description: "{{ doc('model') }}"
      - name: hardware
        description: "{{ doc('hardware') }}"
      - name: phase
        description: "{{ doc('phase') }}"
      - name: gpu_wh_per_1000_queries
        description: The phase's GPU energy per 1,000 queries, without lost passes.
      - name: total_wh_per_1000_queries
        description: The same for all energy within the boundary.
      - name: run_id
        data_tests:
          - not_null
          - relationships: {arguments: {to: "ref('dim_runs')", field: run_id}}
        description: "{{ doc('run_id') }}"

unit_tests:
  - name: work_phases_add_up_to_the_ranked_figure
    model: mart_energy_phases
    given:
      - input: ref('mart_energy_ranking')
        rows:
          - {run_id: a, ranked_by: gpu_wh_per_1000_queries, gpu_wh_per_1000_queries: 40, total_wh_per_1000_queries: 80}
          - {run_id: b, ranked_by: gpu_j_per_token}
      - input: ref('int_energy_candidates')
        rows: [{run_id: a, lead_run_id: a}, {run_id: b, lead_run_id: b}]
      - input: ref('fct_energy')
        rows:
          - {run_id: a, phase: prefill, phase_role: work, corrected_gpu_energy_wh: 1, corrected_total_energy_wh: 4}
          - {run_id: a, phase: decode, phase_role: work, corrected_gpu_energy_wh: 3, corrected_total_energy_wh: 4}
          - {run_id: a, phase: preprocess, phase_role: work}
          - {run_id: a, phase: load, phase_role: setup, corrected_gpu_energy_wh: 9, corrected_total_energy_wh: 9}
          - {run_id: b, phase: decode, phase_role: work, corrected_gpu_energy_wh: 3, corrected_total_energy_wh: 4}
    expect:
      rows:
        - {run_id: a, phase: prefill, gpu_wh_per_1000_queries: 10, total_wh_per_1000_queries: 40}
        - {run_id: a, phase: decode, gpu_wh_per_1000_queries: 30, total_wh_per_1000_queries: 40}
        - {run_id: a, phase: preprocess, gpu_wh_per_1000_queries: null, total_wh_per_1000_queries: null}
