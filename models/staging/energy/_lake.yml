sources:
  - name: lake
    database: lake
    schema: main
    tables:
      - name: optimum_runs
      - name: optimum_phases
      - name: optimum_early_phases
      - name: energy_score_reports
      - name: codecarbon_runs
      - name: energy_leaderboard
      - name: ml_energy_configs
      - name: power_traces
