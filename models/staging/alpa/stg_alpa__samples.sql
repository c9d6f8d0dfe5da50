{{ config(materialized='ephemeral') }}
select
    entry_id,
    phase,
    map { 'latency_s': timed_s } as samples
from {{ ref('stg_alpa__cases') }}
where timed_s is not null
