with candidates as (
    select * from {{ ref('int_throughput_candidates') }}
    where unranked_reason is null
),

differences as (
    {{ differing_settings('candidates') }}
)

select
    candidates.comparison_group,
    count(*) over same_group as group_size,
    candidates.phase,
    rank() over (same_group order by candidates.rate desc) as rank,
    row_number() over (
        partition by candidates.comparison_group, runs.model_key order by candidates.rate desc, runs.run_id asc
    ) as rank_within_model,
    runs.model,
    runs.hardware,
    differences.differs_by,
    candidates.ranked_by,
    phases.tokens_per_s,
    phases.samples_per_s,
    phases.requests_per_s,
    phases.tflops_per_device,
    phases.rate_stdev,
    phases.repeats,
    100 * candidates.rate / max(candidates.rate) over same_group as pct_of_best,
    phases.latency_mean_s,
    {{ ranking_flags('candidates', 'runs', 'flags') }} as flags,
    runs.task,
    runs.batch_size,
    runs.started_at,
    runs.place,
    runs.run_id,
    runs.series_id
from candidates
inner join {{ ref('int_runs') }} as runs on candidates.run_id = runs.run_id
inner join
    {{ ref('int_throughput') }} as phases
    on candidates.run_id = phases.run_id and candidates.phase = phases.phase
left join {{ ref('int_flags') }} as flags on candidates.run_id = flags.run_id
left join differences
    on candidates.run_id = differences.run_id and candidates.comparison_group = differences.comparison_group
window same_group as (partition by candidates.comparison_group)
order by candidates.comparison_group, rank, runs.run_id
