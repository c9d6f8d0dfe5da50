{{ config(materialized='ephemeral') }}
select
    unnest(['vllm_serve', 'vllm_throughput', 'vllm_latency', 'sglang_serving']) as format,
    if(format = 'sglang_serving', 'sglang', 'vllm') as tool
