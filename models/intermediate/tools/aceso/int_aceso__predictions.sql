-- One row per prediction, measured run and metric. Most predictions are never run, and have no actual value.
{{ config(meta={'looks_up': ['int_aceso__entries', 'int_aceso__pairs']}) }}
with stages as (
    select * from {{ ref('int_aceso__timings') }}
    where origin = 'predicted' and stage is not null
),

predictions as (
    select
        run_id,
        -- Each stage's figure is a whole iteration, so the largest counts, not the sum. An unknown one may be it.
        if(count(time_s) = count(*), max(time_s), null) as time_s,
        max(memory_bytes) as memory_bytes,
        first(stage order by memory_bytes desc, stage asc) as fullest_stage
    from stages
    group by run_id
),

paired as (
    select
        runs.run_id,
        pairs.run_id as measured_run_id,
        coalesce(
            pairs.study, regexp_replace({{ parent_folder('runs.named_path') }}, '/configs/[^/]+/[^/]+/csv$', '')
        ) as study,
        runs.family as model_family,
        runs.written_config_name as config_name,
        predictions.time_s as predicted_s,
        pairs.time_s as actual_s,
        pairs.memory_bytes as actual_bytes,
        predictions.memory_bytes as predicted_max_bytes,
        -- Memory is compared on the stage that was measured fullest, which need not be the one predicted fullest.
        coalesce(pairs.memory_stage, predictions.fullest_stage) as memory_stage,
        pairs.run_id is null or pairs.memory_stage is not null as has_memory_stage
    from predictions
    inner join {{ ref('int_aceso__entries') }} as runs on predictions.run_id = runs.run_id and runs.is_chosen
    left join {{ ref('int_aceso__pairs') }} as pairs on predictions.run_id = pairs.predicted_run_id
)

select
    paired.run_id,
    paired.measured_run_id,
    paired.study,
    paired.model_family,
    paired.config_name,
    'aceso' as predictor,
    unnest(['time', 'memory']) as metric,
    unnest([paired.actual_s, if(paired.has_memory_stage, paired.actual_bytes, null)]) as actual,
    unnest([paired.predicted_s, stages.memory_bytes]) as predicted,
    unnest([null, stages.normal_memory_bytes]) as predicted_normal_bytes,
    unnest([null, stages.reserved_memory_bytes]) as predicted_reserved_bytes,
    unnest([null, paired.predicted_max_bytes]) as predicted_max_bytes,
    unnest([null, paired.memory_stage]) as memory_stage
from paired
left join stages on paired.run_id = stages.run_id and paired.memory_stage = stages.stage
