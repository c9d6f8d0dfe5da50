-- One row per record, with what its path says of it and, for a prediction or a plan, what it is known by.
{{ config(meta={'looks_up': ['lake.runs']}) }}
with predictions as (
    select
        entry_id,
        list((stage, time_ms, total_mib) order by stage)::varchar as numbers
    from {{ source('lake', 'aceso_predictions') }}
    group by entry_id
)

select
    setups.*,
    runs.config_name as written_config_name,
    predictions.numbers,
    plans.config_name as plan_name,
    plans.num_gpus as plan_gpus
from {{ source('lake', 'aceso_setups') }} as setups
left join {{ source('lake', 'runs') }} as runs on setups.entry_id = runs.entry_id
left join predictions on setups.entry_id = predictions.entry_id
left join {{ source('lake', 'aceso_plans') }} as plans on setups.entry_id = plans.entry_id
