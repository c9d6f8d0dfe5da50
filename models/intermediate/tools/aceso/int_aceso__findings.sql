with pairs as (
    select * from {{ ref('int_aceso__pairs') }}
),

stages as (
    select * from {{ ref('int_aceso__timings') }}
),

found as (
    select
        run_id,
        count(distinct stage) as stages,
        max(stage) + 1 as numbered_stages,
        count(rank) as rank_files,
        count(distinct rank) as ranks,
        max(rank) + 1 as numbered_ranks,
        min(time_s) as fastest_s,
        max(time_s) as slowest_s
    from stages
    group by run_id
),

expected as (
    select
        found.*,
        greatest(found.numbered_stages, predicted.numbered_stages, len(pairs.planned_ranks)) as expected_stages,
        greatest(found.numbered_ranks, list_sum(pairs.planned_ranks::double[])) as expected_ranks,
        predicted.numbered_stages as predicted_stages
    from found
    left join pairs on found.run_id = pairs.run_id
    left join found as predicted on pairs.predicted_run_id = predicted.run_id
)

{% for part in ['stages', 'ranks'] %}
    select
        run_id,
        'missing_{{ part }}' as check_name,
        'warning' as severity,
        printf(
            'only %d of %.0f {{ part }} are here, so the slowest or fullest may be missing',
            {{ part }},
            expected_{{ part }}::double
        ) as message,
        {{ part }} as reported_value,
        expected_{{ part }} as corrected_value
    from expected
    where {{ part }} < expected_{{ part }}

    union all by name
{% endfor %}

select
    run_id,
    'mixed_runs' as check_name,
    'error' as severity,
    case
        when rank_files > ranks then 'a rank appears in several stages'
        when numbered_stages > predicted_stages then 'it has more stages than its prediction'
        else printf('its ranks timed one iteration at %.5g to %.5g s', fastest_s, slowest_s)
    end || ', so files of different runs may be mixed' as message
from expected
where rank_files > ranks or numbered_stages > predicted_stages or (ranks > 1 and slowest_s > 2 * fastest_s)

union all by name

select
    run_id,
    'no_prediction' as check_name,
    'info' as severity,
    'it was measured, but ' || unpaired_reason as message
from pairs
where predicted_run_id is null

union all by name

select
    run_id,
    'inferred_pair' as check_name,
    'info' as severity,
    'its files name no config; it is paired with the plan that has as many ranks in each stage' as message
from pairs
where is_inferred

union all by name

select
    min(errors.run_id) as run_id,
    'assumed_time_unit' as check_name,
    'info' as severity,
    'the file does not say its unit of time, so seconds are assumed; if it holds ms, give the label time_unit=ms'
        as message
from {{ ref('int_aceso__summary_predictions') }} as errors
inner join {{ ref('int_aceso__entries') }} as runs on errors.run_id = runs.run_id and runs.is_chosen
where errors.is_unit_assumed
group by runs.file

union all by name

select
    run_id,
    'parts_do_not_add_up' as check_name,
    'warning' as severity,
    printf('in stage %d, normal and reserved memory do not add up to the total', stage) as message,
    memory_bytes as reported_value,
    normal_memory_bytes + reserved_memory_bytes as corrected_value
from stages
-- Each of the three is rounded to 0.01 MiB.
where abs(normal_memory_bytes + reserved_memory_bytes - memory_bytes) > {{ mib_to_bytes(0.02) }}
