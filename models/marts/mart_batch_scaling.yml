models:
  - name: mart_batch_scaling
    description: >-
      One row per batch size of a sweep, from the latest good sitting. A sweep is one phase of setups that differ only in
      their batch. Where several have one batch size, the fastest stands for it.
    data_tests:
      - unique_grain: {arguments: {columns: [sweep_id, batch_size]}}
    columns:
      - name: sweep_id
        description: The sweep.
      - name: sweep_size
        description: >-
          How many batch sizes the sweep has. It is 1 only for a run that is here for its share of the bandwidth limit.
      - name: model
        description: "{{ doc('model') }}"
      - name: hardware
        description: "{{ doc('hardware') }}"
      - name: phase
        description: "{{ doc('phase') }}"
      - name: differs_by
        description: The settings and labels that tell the sweep from others of its model, hardware and phase.
      - name: batch_kind
        description: >-
          `parallel_sequences` for sequences or requests at once; `prompt_chunk` for the prompt tokens that llama.cpp
          reads in one step.
      - name: batch_size
        description: The batch, of that kind. For llama-bench it is the smaller of n_batch and n_ubatch.
      - name: tokens_per_s
        description: "{{ doc('tokens_per_s') }}"
      - name: rate_stdev
        description: "{{ doc('rate_stdev') }}"
      - name: speedup
        description: The rate over that of the sweep's smallest batch.
      - name: pct_of_peak
        description: The rate as a percentage of the sweep's highest.
      - name: recommended_batch_size
        description: >-
          The smallest batch within 95% of the peak. NULL for a prompt chunk outside prefill, and for a sweep of one.
      - name: is_recommended
        description: Whether this row is that batch. NULL where there is no advice.
      - name: model_size_bytes
        description: The size of the model's weights, from this run or from others with the same model and file.
      - name: memory_bytes_per_s
        description: >-
          How fast the same machine reads main memory, from fct_bandwidth. Only for decoding with no layer on a GPU.
      - name: pct_of_bandwidth_limit
        description: >-
          Decoding steps per second times the model's size, as a percentage of that speed. It can pass 100 for a mixture
          of experts, a model that fits the caches, or more threads than the bandwidth run used.
      - name: flags
        description: "{{ doc('flags') }}"
      - name: format
        description: The format of the run's files.
      - name: task
        description: "{{ doc('task') }}"
      - name: place
        description: "{{ doc('place') }}"
      - name: run_id
        data_tests:
          - not_null
          - relationships: {arguments: {to: "ref('dim_runs')", field: run_id}}
        description: "{{ doc('run_id') }}"
      - name: series_id
        description: "{{ doc('series_id') }}"
unit_tests:
  - name: parallel_sequences_share_each_reading_of_the_weights
    model: mart_batch_scaling
    given:
      - input: ref('mart_throughput_ranking')
        rows:
          - {run_id: a, phase: decode, tokens_per_s: 10}
          - {run_id: b, phase: decode, tokens_per_s: 19}
          - {run_id: c, phase: decode, tokens_per_s: 20}
      - {input: ref('int_speeds'), rows: []}
      - {input: ref('int_setting_kinds'), rows: []}
      - input: ref('int_results')
        rows:
          - {run_id: a, phase: decode, concurrency: 1, model_size_bytes: 8}
          - {run_id: b, phase: decode, concurrency: 2, model_size_bytes: 8}
          - {run_id: c, phase: decode, concurrency: 4, model_size_bytes: 8}
      - input: ref('int_runs')
        rows:
          - {run_id: a, hardware_key: cpu, settings: '{"n_gpu_layers": 0}', setup_settings: '{"concurrency": 1}'}
          - {run_id: b, hardware_key: cpu, settings: '{"n_gpu_layers": 0}', setup_settings: '{"concurrency": 2}'}
          - {run_id: c, hardware_key: cpu, settings: '{"n_gpu_layers": 0}', setup_settings: '{"concurrency": 4}'}
      - input: ref('int_memory_speeds')
        format: sql
        rows: >-
          select 'm' as run_id, 'cpu' as hardware_key, null as machine_place, null as ordered_at,
          100 as memory_bytes_per_s
    expect:
      rows:
        - {batch_size: 1, speedup: 1, pct_of_peak: 50, recommended_batch_size: 2, pct_of_bandwidth_limit: 80}
        - {batch_size: 2, speedup: 1.9, pct_of_peak: 95, recommended_batch_size: 2, pct_of_bandwidth_limit: 76}
        - {batch_size: 4, speedup: 2, pct_of_peak: 100, recommended_batch_size: 2, pct_of_bandwidth_limit: 40}
