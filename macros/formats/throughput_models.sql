{# The models of the throughput formats, and what each feeds. docs/adding-a-format.md explains the kinds. #}
{% macro throughput_models() %}
    stg_llama_cpp_log: throughput settings
    stg_bandwidth: bandwidth
    stg_llama_bench: throughput samples
    stg_llama_batched_bench: throughput
    stg_serving: throughput settings
    stg_serving_failures: settings
    stg_vllm_throughput: throughput settings
    stg_vllm_latency: throughput samples
    stg_mlperf: throughput
    stg_mlperf_energy: energy
    stg_mlperf_hardware: settings
    find_prompt_counted_as_decode: findings
    find_failed_requests: findings
    find_mlperf_doubts: findings
{% endmacro %}
