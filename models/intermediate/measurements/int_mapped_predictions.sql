-- One row per row of the user's table and predictor.
{{ config(materialized='ephemeral') }}
with numbers as (
    select * from {{ ref('stg_mapped_values') }}
)

select
    runs.run_id,
    concat_ws(' ', runs.named_path, '(' || lines.table_name || ')') as study,
    predicted.predictor,
    coalesce(lines.model_family, 'all') as model_family,
    if(predicted.is_memory, 'memory', 'time') as metric,
    {{ finite('actual.value') }} as actual,
    {{ finite('predicted.value') }} as predicted
from numbers as predicted
inner join {{ ref('int_runs') }} as runs on predicted.entry_id = runs.entry_id
inner join {{ source('lake', 'mapped_rows') }} as lines on predicted.entry_id = lines.entry_id
left join numbers as actual on predicted.entry_id = actual.entry_id and actual.quantity = 'actual'
where predicted.quantity = 'predicted'
