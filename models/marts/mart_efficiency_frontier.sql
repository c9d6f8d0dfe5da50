{{ config(meta={'looks_up': ['int_runs', 'int_setting_kinds']}) }}
with points as (
    select
        *,
        -- Servers that keep up with a fixed rate are equally fast.
        if(keeps_up, '-infinity'::double, -speed) as slowness,
        if(latency_s > 0, latency_s, 'infinity'::double) as delay,
        coalesce(energy_j, 0) as consumption  -- all of a group have energy, or none
    from {{ ref('int_tradeoffs') }}
),

beaten as (
    {{ dominators('points', ['slowness', 'delay', 'consumption']) }}
),

differences as (
    {{ differing_settings('points') }}
),

described as (
    select
        points.*,
        runs.model,
        runs.hardware,
        runs.price_per_hour,
        runs.task,
        runs.batch_size,
        runs.place,
        runs.series_id,
        {{ resolved_names('runs') }},
        differences.differs_by,
        concat_ws(
            ', ',
            concat_ws(' on ', coalesce(runs.model, runs.place), runs.hardware),
            differences.differs_by
        ) as in_words
    from points
    inner join {{ ref('int_runs') }} as runs on points.run_id = runs.run_id
    left join differences
        on points.run_id = differences.run_id and points.comparison_group = differences.comparison_group
)

select
    setups.comparison_group,
    count(*) over (partition by setups.comparison_group) as group_size,
    setups.phase,
    setups.model,
    setups.hardware,
    setups.differs_by,
    beaten.winner_run_id is null as is_pareto,
    beaten.winner_run_id as dominated_by_run_id,
    winners.in_words as dominated_by,
    setups.speed,
    setups.speed_metric,
    setups.latency_s,
    setups.latency_metric,
    setups.energy_j,
    setups.energy_metric,
    setups.tokens_per_s,
    setups.price_per_hour,
    setups.cost_per_million_tokens,
    setups.flags,
    setups.task,
    setups.batch_size,
    setups.place,
    setups.run_id,
    setups.series_id,
    setups.runs,
    {{ resolved_names('setups') }}
from described as setups
left join beaten on setups.comparison_group = beaten.comparison_group and setups.run_id = beaten.run_id
left join described as winners
    on beaten.comparison_group = winners.comparison_group and beaten.winner_run_id = winners.run_id
order by setups.comparison_group asc, setups.speed desc, setups.run_id asc
