-- One row per server at steady state.
select
    *,
    item = 'request' as is_text,
    concat_ws(
        ', ', 'v' || release || ' steady state', width || 'x' || height, frames || ' frames', steps || ' steps'
    ) as workload,
    true as is_work_named_by_task,  -- the task names the prompts
    {{ ratio('batch_size', 'batch_latency_s') }} as samples_per_s,
    {{ ratio('tokens_per_s', 'mean_output_tokens') }} as requests_per_s
from {{ source('lake', 'ml_energy_configs') }}
