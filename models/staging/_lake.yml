sources:
  - name: lake
    description: Views of the lake's Parquet datasets, which benchhouse.dbt_plugin attaches. Units are the tools' own.
    database: lake
    schema: main
    tables:
      - name: sources
      - name: source_labels
      - name: set_aside
      - name: files
      - name: entries
      - name: runs
      - name: label_rules
      - name: aliases
      - name: scopes
      - name: machines
