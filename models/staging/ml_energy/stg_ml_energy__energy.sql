-- The energy is that of one request, image or video, summed over all GPUs.
{{ config(materialized='ephemeral') }}
select
    entry_id,
    'run' as phase,
    workload,
    is_work_named_by_task,
    'gpu' as boundary,
    true as uses_gpu,
    1 as queries,
    nullif(mean_output_tokens, 0) as tokens,
    {{ joules_to_wh('nullif(item_j, 0)') }} as gpu_energy_wh,
    gpu_energy_wh as total_energy_wh,
    coalesce(mean_power_w, item_j * coalesce(requests_per_s, samples_per_s)) as mean_power_w
from {{ ref('stg_ml_energy__configs') }}
