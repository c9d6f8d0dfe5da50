-- The report gives neither the task nor the length asked for, so runs compete only once a label or the tree names one.
with reports as (
    select
        reports.*,
        case
            when runs.task is not null
                then configs.scenario || ', dataset ' || configs.dataset_name
                    || ', ' || configs.num_samples || ' queries'
        end as workload,
        nullif(reports.output_tokens, 0) as tokens
    from {{ source('lake', 'energy_score_reports') }} as reports
    inner join {{ source('lake', 'optimum_runs') }} as configs on reports.entry_id = configs.entry_id
    inner join {{ ref('int_runs') }} as runs on reports.entry_id = runs.entry_id
)

select
    entry_id,
    'run' as phase,
    workload,
    tokens,
    true as has_energy,
    false as has_throughput,
    'components' as boundary,
    true as is_energy_score,
    nullif(completed_prompts, 0) as queries,
    {%- for part in ['cpu', 'gpu', 'ram', 'total'] %}
        {{ kwh_to_wh('nullif(' ~ part ~ '_kwh, 0)') }} as {{ part }}_energy_wh,
    {%- endfor %}
    if(total_kwh = 0, 1, null) as lost_passes,
    nullif(emissions_kg, 0) as co2_kg,
    nullif(tracked_s, 0) as duration_s
from reports

union all by name

select
    entry_id,
    'output' as phase,
    workload,
    tokens,
    false as has_energy,
    true as has_throughput,
    completed_prompts as requests,
    failed_prompts as failed_requests,
    {{ ratio('tokens', 'duration_s') }} as tokens_per_s,
    {{ ratio('nullif(completed_prompts, 0)', 'duration_s') }} as requests_per_s,
    nullif(latency_mean_s, 0) as latency_mean_s
from reports
