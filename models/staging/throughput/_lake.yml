sources:
  - name: lake
    database: lake
    schema: main
    tables:
      - name: llama_cpp_logs
      - name: bandwidth_points
