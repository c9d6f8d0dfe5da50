sources:
  - name: lake
    database: lake
    schema: main
    tables:
      - name: bandwidth_points
        description: One row per run, test and size.

unit_tests:
  - name: bandwidth_is_in_mib_and_zero_is_missing
    model: stg_memory_bandwidth__bandwidth
    given:
      - input: source('lake', 'bandwidth_points')
        format: sql
        rows: >-
          select 1 as entry_id, 'reads' as test, * from (values (256, 1024.0), (512, 0)) as points (size_bytes, mib_per_s)
    expect:
      format: sql
      rows: >-
        select 1 as entry_id, 'reads' as test, *
        from (values (256, 1073741824), (512, null)) as points (size_bytes, bytes_per_s)
