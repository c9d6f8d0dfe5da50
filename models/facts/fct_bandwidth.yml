models:
  - name: fct_bandwidth
    description: >-
      One row per run, test and size. Small buffers measure the caches; main memory is the speed at the largest.
    data_tests:
      - unique_grain: {arguments: {columns: [run_id, test, size_bytes]}}
    columns:
      - name: run_id
        description: "{{ doc('run_id') }}"
      - name: test
        description: The kind of access, such as `Sequential 64-bit reads`.
      - name: size_bytes
        description: The size of the buffer.
      - name: bytes_per_s
        description: The speed.
