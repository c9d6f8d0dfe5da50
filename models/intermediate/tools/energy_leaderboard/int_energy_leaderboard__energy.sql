{{ config(meta={'by_run': true, 'looks_up': ['int_runs']}) }}
select
    board.entry_id,
    'run' as phase,
    -- With no task, only the models of one table are known to have done the same work.
    concat_ws(', ', 'leaderboard', 'class ' || board.model_class, if(runs.task is null, 'in ' || runs.place, null))
        as workload,
    'gpu' as boundary,
    true as is_energy_score,
    true as uses_gpu,
    board.queries,
    board.gpu_energy_wh,
    board.gpu_energy_wh as total_energy_wh
from {{ ref('stg_energy_leaderboard__models') }} as board
inner join {{ ref('int_runs') }} as runs on board.entry_id = runs.entry_id
