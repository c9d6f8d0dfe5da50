{% set study = 'study, hardware, predictor, model_family, metric' %}
-- A config that was run several times is still one choice.
with configs as (
    select
        {{ study }},
        model,
        count(*) as pairs,
        sum(abs(error_pct)) as absolute_error_pct,
        sum(error_pct) as signed_error_pct,
        count(*) filter (where predicted < actual) as too_low,
        avg(actual) as mean_actual,
        max(predicted) as prediction
    from {{ ref('mart_prediction_error') }}
    where error_pct is not null
    group by {{ study }}, model, run_id
),

-- Equal values share the mean of their ranks, as Spearman's coefficient needs.
ranked as (
    select
        *,
        {%- for side in ['mean_actual', 'prediction'] %}
            rank() over (same_model order by {{ side }})
            + (count(*) over (partition by {{ study }}, model, {{ side }}) - 1) / 2 as {{ side }}_rank,
        {%- endfor %}
    from configs
    window same_model as (partition by {{ study }}, model)
),

-- Configs compete within one model size only: any predictor can tell a small model from a large one.
models as (
    select
        {{ study }},
        sum(pairs) as pairs,
        sum(absolute_error_pct) as absolute_error_pct,
        sum(signed_error_pct) as signed_error_pct,
        sum(too_low) as too_low,
        count(*) >= 3 and model is not null as has_choice,
        corr(mean_actual_rank, prediction_rank) as correlation,
        -- Of configs predicted equally fast, the slowest is taken as the pick.
        {{ change_pct('first(mean_actual order by prediction asc, mean_actual desc)', 'min(mean_actual)') }}
            as regret_pct
    from ranked
    group by {{ study }}, model
)

select
    {{ study }},
    sum(pairs)::bigint as pairs,
    {{ finite('sum(absolute_error_pct) / sum(pairs)') }} as mape_pct,
    {{ finite('sum(signed_error_pct) / sum(pairs)') }} as bias_pct,
    round(avg(correlation) filter (where has_choice and isfinite(correlation)), 12) as rank_correlation,
    avg(regret_pct) filter (where has_choice and metric = 'time') as regret_pct,
    100 * sum(too_low) / sum(pairs) as underpredicted_pct
from models
group by {{ study }}
order by {{ study }}
