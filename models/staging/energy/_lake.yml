sources:
  - name: lake
    database: lake
    schema: main
    tables:
      - name: optimum_runs
      - name: optimum_phases
