{{ config(materialized='ephemeral') }}
select
    entry_id,
    'measured' as origin,
    operator,
    if(list_count(times_s) > 0, 'complete', 'failed') as status,
    list_median(list_slice(times_s, warmups + 1, -1)) as time_s
from {{ ref('stg_experiment_scopes__timings') }}
