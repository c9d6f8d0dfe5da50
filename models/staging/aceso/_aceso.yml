sources:
  - name: lake
    database: lake
    schema: main
    tables:
      - name: aceso_setups
        description: What the path of each of Aceso's records says.
      - name: aceso_ranks
        description: One row per measured run, stage and rank.
      - name: aceso_predictions
        description: One row per prediction and stage.
      - name: aceso_plans
        description: One row per plan, with the GPUs of each stage.
      - name: aceso_summaries
        description: One row per column of a summary of errors.
      - name: aceso_operators
        description: One row per profile and operator.
      - name: aceso_transfers
        description: One row per profile of a link and size.

unit_tests:
  - name: a_transfer_that_was_not_measured_has_no_speed
    model: stg_aceso__bandwidth
    given:
      - input: source('lake', 'aceso_transfers')
        format: sql
        rows: >-
          select 1 as entry_id, 'test' as test, *
          from (values (1, 500.0, null), (2, 1e9, null), (3, 1e6, null), (4, null, 2.0))
          as transfers (size_mib, time_ms, gib_per_s)
    expect:
      format: sql
      rows: >-
        select 1 as entry_id, 'test' as test, *
        from (values (1048576, 0.5, 2097152), (2097152, null, null), (3145728, null, null), (4194304, null, 2147483648))
        as transfers (size_bytes, time_s, bytes_per_s)
