sources:
  - name: lake
    database: lake
    schema: main
    tables:
      - name: scopes
        description: One row per scope of an index.
      - name: machines
        description: One row per machine that an index lists.
      - name: scope_timings
        description: One row per operator, implementation and input.
