-- One row per model of a table.
select
    entry_id,
    model_class,
    1000 as queries,
    {{ kwh_to_wh('nullif(gpu_kwh_per_1000_queries, 0)') }} as gpu_energy_wh
from {{ source('lake', 'energy_leaderboard') }}
