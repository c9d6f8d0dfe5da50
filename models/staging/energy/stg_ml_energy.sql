-- A server at steady state. The energy is that of one request, image or video, summed over all GPUs.
with configs as (
    select
        configs.*,
        configs.item = 'request' as is_text,
        -- The task names the prompts.
        case when runs.task is not null then concat_ws(
                    ', ',
                    'v' || configs.release || ' steady state',
                    configs.width || 'x' || configs.height,
                    configs.frames || ' frames',
                    configs.steps || ' steps'
                )
        end as workload,
        {{ ratio('configs.batch_size', 'configs.batch_latency_s') }} as samples_per_s,
        {{ ratio('configs.tokens_per_s', 'configs.mean_output_tokens') }} as requests_per_s
    from {{ source('lake', 'ml_energy_configs') }} as configs
    inner join {{ ref('int_runs') }} as runs on configs.entry_id = runs.entry_id
)

select
    entry_id,
    'run' as phase,
    workload,
    true as has_energy,
    false as has_throughput,
    'gpu' as boundary,
    true as uses_gpu,
    1 as queries,
    nullif(mean_output_tokens, 0) as tokens,
    {{ joules_to_wh('nullif(item_j, 0)') }} as gpu_energy_wh,
    gpu_energy_wh as total_energy_wh,
    coalesce(mean_power_w, item_j * coalesce(requests_per_s, samples_per_s)) as mean_power_w
from configs

union all by name

select
    entry_id,
    if(is_text, 'output', 'run') as phase,
    workload,
    false as has_energy,
    coalesce(tokens_per_s, samples_per_s) is not null as has_throughput,
    tokens_per_s,
    requests_per_s,
    samples_per_s,
    if(is_text, batch_size, null) as concurrency,
    batch_latency_s as latency_mean_s,
    tpot_mean_s,
    {%- for percentile in ['p50', 'p90', 'p95', 'p99'] %}
        {{ to_seconds('itl_' ~ percentile ~ '_ms', "'ms'") }} as itl_{{ percentile }}_s,
    {%- endfor %}
from configs
