{{ config(meta={'looks_up': ['int_flags', 'int_runs']}) }}
with predictions as (
    select * from {{ ref('int_predictions') }}
),

runs as (
    select * from {{ ref('int_runs') }}
),

flags as (
    select * from {{ ref('int_flags') }}
)

select
    predictions.study,
    predictions.predictor,
    coalesce(predictions.model_family, measured.model, predicted.model) as model_family,
    coalesce(measured.model, predicted.model) as model,
    coalesce(measured.hardware, predicted.hardware) as hardware,
    coalesce(predictions.config_name, predicted.config_name) as config_name,
    predictions.metric,
    if(predictions.metric = 'time', 's', 'bytes') as unit,
    {{ finite('predictions.actual') }} as actual,
    {{ finite('predictions.predicted') }} as predicted,
    if(predictions.predicted >= 0, {{ finite(change_pct('predictions.predicted', 'predictions.actual')) }}, null)
        as error_pct,
    predictions.memory_stage,
    {%- for part in ['normal', 'reserved', 'max'] %}
        {{ whole('predictions.predicted_' ~ part ~ '_bytes') }} as predicted_{{ part }}_bytes,
    {%- endfor %}
    nullif(concat_ws(
        ', ', measured_flags.flags, predicted_flags.flags, if(predictions.is_unit_assumed, 'assumed_time_unit', null)
    ), '') as flags,
    predicted.source_path,
    predictions.run_id,
    predictions.measured_run_id
from predictions
inner join runs as predicted on predictions.run_id = predicted.run_id
left join runs as measured on predictions.measured_run_id = measured.run_id
left join flags as predicted_flags on predictions.run_id = predicted_flags.run_id
left join flags as measured_flags on predictions.measured_run_id = measured_flags.run_id
where coalesce(predicted.excluded_reason, measured.excluded_reason) is null
order by all
