{{ config(materialized='ephemeral') }}
select
    unnest(['alpa_benchmark', 'alpa_profile']) as format,
    'alpa' as tool
