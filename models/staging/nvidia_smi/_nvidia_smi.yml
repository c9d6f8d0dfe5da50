sources:
  - name: lake
    database: lake
    schema: main
    tables:
      - name: power_traces
        description: One row per log and GPU, with its readings.
