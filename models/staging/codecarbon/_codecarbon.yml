sources:
  - name: lake
    database: lake
    schema: main
    tables:
      - name: codecarbon_runs
        description: One row per tracker's run, or per task of one.
