{{ config(materialized='ephemeral') }}
select
    'mlperf_inference' as format,
    'mlperf' as tool
