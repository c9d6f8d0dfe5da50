unit_tests:
  - name: a_runs_energy_is_that_of_its_work_phases_and_null_if_one_is_missing
    model: int_run_energy
    given:
      - input: ref('int_energy')
        rows:
          - {run_id: whole, phase: load_model, phase_role: setup, gpu_energy_wh: 90, corrected_gpu_energy_wh: 90}
          - {run_id: whole, phase: generate, phase_role: overlap, gpu_energy_wh: 6, corrected_gpu_energy_wh: 6}
          - {run_id: whole, phase: prefill, queries: 100, tokens: 5000, gpu_energy_wh: 1, corrected_gpu_energy_wh: 2}
          - {run_id: whole, phase: decode, queries: 100, tokens: 900, gpu_energy_wh: 4, corrected_gpu_energy_wh: 4}
          - {run_id: part, phase: prefill, queries: 100}
          - {run_id: part, phase: decode, queries: 100, gpu_energy_wh: 4, corrected_gpu_energy_wh: 4}
    expect:
      rows:
        - {run_id: whole, gpu_wh_per_1000_queries: 60, reported_gpu_wh_per_1000_queries: 50, gpu_j_per_token: 16}
        - {run_id: part, gpu_wh_per_1000_queries: null, reported_gpu_wh_per_1000_queries: null, gpu_j_per_token: null}
