select
    board.entry_id,
    'run' as phase,
    -- With no task, only the models of one table are known to have done the same work.
    concat_ws(', ', 'leaderboard', 'class ' || board.model_class, if(runs.task is null, 'in ' || runs.place, null))
        as workload,
    'gpu' as boundary,
    true as is_energy_score,
    true as uses_gpu,
    1000 as queries,
    {{ kwh_to_wh('nullif(board.gpu_kwh_per_1000_queries, 0)') }} as gpu_energy_wh,
    gpu_energy_wh as total_energy_wh
from {{ source('lake', 'energy_leaderboard') }} as board
inner join {{ ref('int_runs') }} as runs on board.entry_id = runs.entry_id
