-- One row per column of a perf_model_*.csv, in its own units. 0 means missing.
select
    entry_id,
    metric,
    setting,
    {{ finite('nullif(summaries.actual, 0)') }} as actual,
    {{ finite('nullif(predicted_normal, 0)') }} as normal,
    if(normal is null, null, {{ finite('predicted_extra') }}) as extra,
    coalesce({{ finite('nullif(summaries.predicted, 0)') }}, normal + extra) as predicted
from {{ source('lake', 'aceso_summaries') }} as summaries
