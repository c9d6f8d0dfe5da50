-- One row per row of the user's table and predictor.
with numbers as (
    select * from {{ ref('stg_mapped_table__values') }}
)

select
    predicted.entry_id,
    lines.table_name,
    predicted.predictor,
    coalesce(lines.model_family, 'all') as model_family,
    if(predicted.is_memory, 'memory', 'time') as metric,
    {{ finite('actual.value') }} as actual,
    {{ finite('predicted.value') }} as predicted
from numbers as predicted
inner join {{ source('lake', 'mapped_rows') }} as lines on predicted.entry_id = lines.entry_id
left join numbers as actual on predicted.entry_id = actual.entry_id and actual.quantity = 'actual'
where predicted.quantity = 'predicted'
