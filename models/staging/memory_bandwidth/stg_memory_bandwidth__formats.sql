{{ config(materialized='ephemeral') }}
select
    'bandwidth' as format,
    true as measures_the_host
