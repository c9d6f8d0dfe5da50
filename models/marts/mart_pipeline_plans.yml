models:
  - name: mart_pipeline_plans
    description: >-
      One row per Alpa profile and number of micro-batches, with the fastest split of the layers over the devices that
      fits in memory. Transfers between stages are not counted.
    data_tests:
      - unique_grain: {arguments: {columns: [run_id, micro_batches]}}
    columns:
      - name: model
        description: "{{ doc('model') }}"
      - name: hardware
        description: "{{ doc('hardware') }}"
      - name: source_path
        description: "{{ doc('source_path') }}"
      - name: layers
        description: How many layers the profile has.
      - name: devices
        description: How many devices the plan uses, all of them. The label `devices`, or else the largest submesh.
      - name: micro_batches
        description: >-
          Micro-batches per iteration, each of the size that was profiled. The label `micro_batches`, or else 1, 2, 4
          and so on to 1,024.
      - name: latency_s
        description: >-
          One iteration: the sum of the stages' times, and the slowest one's again for each further micro-batch. NULL
          where there is no plan.
      - name: stage_count
        description: How many stages the plan has.
      - name: plan
        description: >-
          `start_layer:end_layer:submesh:sharding_config` of each stage, in order.
      - name: stages
        description: The same as a list, with each stage's devices and its time_s for one micro-batch.
      - name: bottleneck_stage
        description: The slowest stage, from 0. The first, if several are equally slow.
      - name: bottleneck_s
        description: That stage's time for one micro-batch.
      - name: bubble_pct
        description: The share of all devices' time that they spend waiting.
      - name: latency_ignoring_memory_s
        description: The latency of the fastest plan if every stage fitted.
      - name: no_plan_reason
        description: Why latency_s is NULL.
      - name: is_memory_checked
        description: False where the profile does not give the memory of every stage. Those are taken to fit.
      - name: is_devices_assumed
        description: True without the label `devices`.
      - name: is_micro_batches_assumed
        description: True without the label `micro_batches`.
      - name: run_id
        data_tests:
          - not_null
          - relationships: {arguments: {to: "ref('dim_runs')", field: run_id}}
        description: "{{ doc('run_id') }}"

unit_tests:
  - name: the_bubble_weighs_each_stage_by_its_devices
    model: mart_pipeline_plans
    given:
      - input: ref('int_runs')
        rows: [{run_id: a}]
      - input: ref('int_plan_problems')
        format: sql
        rows: >-
          select 'a' as run_id, 1 as last_layer, true as has_submesh_sizes, true as is_memory_checked,
          null as candidates, 4 as devices, [2, 4] as micro_batches
      - input: ref('int_pipeline_plans')
        format: sql
        rows: >-
          select 'a' as run_id, 2 as micro_batches, 5.0 as latency_s, 5.0 as latency_ignoring_memory_s,
          false as is_too_large, [
            {'start_layer': 0, 'end_layer': 0, 'submesh': 0, 'sharding_config': 0, 'devices': 1, 'time_s': 1.0},
            {'start_layer': 1, 'end_layer': 1, 'submesh': 1, 'sharding_config': 2, 'devices': 3, 'time_s': 2.0}
          ] as stages
          union all select 'a', 4, null, 9.0, false, null
    expect:
      rows:
        - {micro_batches: 2, plan: "0:0:0:0 1:1:1:2", bottleneck_stage: 1, bubble_pct: 30, no_plan_reason: null}
        - {micro_batches: 4, plan: null, bottleneck_stage: null, bubble_pct: null, no_plan_reason: no plan fits in memory}
