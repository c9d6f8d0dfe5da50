{{ config(materialized='ephemeral') }}
select
    entry_id,
    warmups,
    map { 'time_s': times_s } as samples
from {{ ref('stg_experiment_scopes__timings') }}
