sources:
  - name: lake
    database: lake
    schema: main
    tables:
      - name: llama_cpp_logs
      - name: bandwidth_points
      - name: llama_bench_tests
      - name: llama_batched_points
      - name: serving_results
      - name: vllm_throughputs
      - name: vllm_latencies
      - name: mlperf_results
      - name: mlperf_power
      - name: mlperf_systems
