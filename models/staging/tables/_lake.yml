sources:
  - name: lake
    database: lake
    schema: main
    tables:
      - name: mapped_rows
      - name: mapped_values
