models:
  - name: fct_bandwidth
    description: >-
      One row per run, test and size, for memory and for links between devices. In a memory test, small buffers measure
      the caches, and main memory is the speed at the largest.
    data_tests:
      - unique_grain: {arguments: {columns: [run_id, test, size_bytes]}}
    columns:
      - name: run_id
        data_tests:
          - not_null
          - relationships: {arguments: {to: "ref('dim_runs')", field: run_id}}
        description: "{{ doc('run_id') }}"
      - name: test
        description: The kind of access, such as `Sequential 64-bit reads`, or of transfer, such as `all_reduce`.
      - name: size_bytes
        description: The size of the buffer.
      - name: bytes_per_s
        description: The speed.
      - name: time_s
        description: The time of one transfer, where the tool reports that and not a speed.
