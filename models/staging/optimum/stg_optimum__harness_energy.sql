{{ config(materialized='ephemeral') }}
select
    entry_id,
    'run' as phase,
    workload,
    is_work_named_by_task,
    tokens,
    'components' as boundary,
    true as is_energy_score,
    nullif(completed_prompts, 0) as queries,
    {%- for part in ['cpu', 'gpu', 'ram', 'total'] %}
        {{ kwh_to_wh('nullif(' ~ part ~ '_kwh, 0)') }} as {{ part }}_energy_wh,
    {%- endfor %}
    if(total_kwh = 0, 1, null) as lost_passes,
    nullif(emissions_kg, 0) as co2_kg,
    nullif(tracked_s, 0) as duration_s
from {{ ref('stg_optimum__harness_reports') }}
