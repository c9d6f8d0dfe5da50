-- One row per run. int_run_setups lists the columns.
{{ config(meta={'by_run': true}) }}
select
    setups.* exclude (setup),
    series.series_id,
    series.series_position,
    series.is_latest,
    series.has_later_failure
from {{ ref('int_run_setups') }} as setups
inner join {{ ref('int_run_series') }} as series on setups.run_id = series.run_id
