sources:
  - name: lake
    database: lake
    schema: main
    tables:
      - name: mapped_rows
        description: One row per row of a table that benchhouse.yml maps.
      - name: mapped_values
        description: One row per mapped number of such a row.
