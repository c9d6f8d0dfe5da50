-- Each table is a study.
{{ config(meta={'looks_up': ['int_runs']}) }}
select
    runs.run_id,
    concat_ws(' ', runs.named_path, '(' || forecasts.table_name || ')') as study,
    forecasts.* exclude (entry_id, table_name)
from {{ ref('stg_mapped_table__forecasts') }} as forecasts
inner join {{ ref('int_runs') }} as runs on forecasts.entry_id = runs.entry_id
