models:
  - name: dim_scopes
    description: >-
      One row per experiment scope. A scope pins the machine, input and commit that make timings comparable.
    data_tests:
      - unique_grain: {arguments: {columns: [scope_id]}}
    columns:
      - name: scope_id
        data_tests:
          - not_null
        description: The scope's id in its index.
      - name: created_at
        description: When the scope was made, in UTC.
      - name: dtype
        description: The type of the input's elements.
      - name: data_size
        description: The input's shape, such as 64-64-256.
      - name: commit_hash
        description: "{{ doc('commit_hash') }}"
      - name: has_uncommitted_changes
        description: Whether the code differed from that commit. NULL where the index does not say.
      - name: tag
        description: Free text.
      - name: machine_id
        data_tests:
          - relationships: {arguments: {to: "ref('dim_machines')", field: machine_id}}
        description: "{{ doc('machine_id') }}"
      - name: machine_index
        description: The machine's position in the machine_index.json beside the scope index.
      - name: source_path
        description: The scope index, relative to the folder that was given.
