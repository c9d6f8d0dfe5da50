{{ config(meta={'looks_up': ['int_runs']}) }}
with problems as (
    select
        * exclude (micro_batches, candidates),
        unnest(micro_batches) as micro_batches
    from {{ ref('int_plan_problems') }}
),

plans as (
    select
        *,
        list_transform(stages, lambda stage: stage['time_s']) as times_s,
        list_sum(list_transform(stages, lambda stage: stage['time_s'] * stage['devices'])) as busy_device_s
    from {{ ref('int_pipeline_plans') }}
)

select
    runs.model,
    runs.hardware,
    runs.source_path,
    {{ whole('problems.last_layer::double + 1') }} as layers,
    problems.devices,
    problems.micro_batches,
    plans.latency_s,
    len(plans.stages) as stage_count,
    array_to_string(list_transform(
        plans.stages,
        lambda own: concat_ws(':', own['start_layer'], own['end_layer'], own['submesh'], own['sharding_config'])
    ), ' ') as plan,
    plans.stages,
    list_position(plans.times_s, list_max(plans.times_s)) - 1 as bottleneck_stage,
    list_max(plans.times_s) as bottleneck_s,
    -- Rounded, so that a single stage has no bubble at all.
    abs(round(
        100 - {{ ratio('100 * plans.busy_device_s * problems.micro_batches', 'problems.devices * plans.latency_s') }}, 9
    )) as bubble_pct,
    plans.latency_ignoring_memory_s,
    case
        when plans.latency_s is not null then null
        when not problems.has_submesh_sizes then 'the label submesh_devices must give a size for every submesh'
        when plans.is_too_large then 'there are too many plans to search'
        when plans.latency_ignoring_memory_s is not null then 'no plan fits in memory'
        else 'no profiled stages cover all layers on exactly this many devices'
    end as no_plan_reason,
    problems.is_memory_checked,
    runs.labelled_devices is null as is_devices_assumed,
    runs.micro_batches is null as is_micro_batches_assumed,
    runs.run_id
from problems
inner join {{ ref('int_runs') }} as runs on problems.run_id = runs.run_id
left join plans on problems.run_id = plans.run_id and problems.micro_batches = plans.micro_batches
order by runs.source_path, runs.run_id, problems.micro_batches
