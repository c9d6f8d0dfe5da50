-- One row per serving run. Where its file does not state the lengths, the measured means keep different work apart:
-- those within 5% of the smallest are one length, as tokenizers and templates move the same prompts by a few tokens.
{{ config(meta={'looks_up': ['lake.entries', 'lake.runs']}) }}
with means as (
    select
        results.entry_id,
        hash(
            entries.format, results.dataset_name, results.requested_input_len, results.requested_output_len,
            results.request_rate, results.is_replayed is true, results.ramp_up_strategy,
            results.total_output_tokens is null
        ) as stated_work,
        case
            when results.requested_input_len is null and results.total_input_tokens > 0
                then {{ ratio('results.total_input_tokens', 'results.completed') }}
        end as input_len,
        case
            when results.requested_output_len is null and results.total_output_tokens > 0
                then {{ ratio('results.total_output_tokens', 'results.completed') }}
        end as output_len,
        -- A model that stops early answers the very same prompts at another length each time.
        case
            when output_len != floor(output_len)
                then hash(stated_work, runs.model, runs.hardware, results.completed, results.total_input_tokens)
        end as same_prompts
    from {{ source('lake', 'serving_results') }} as results
    inner join {{ source('lake', 'entries') }} as entries on results.entry_id = entries.entry_id
    inner join {{ source('lake', 'runs') }} as runs on results.entry_id = runs.entry_id
),

first_points as (
    select
        stated_work as pool,
        input_len as point,
        1.05 as leeway
    from means
    union all
    select
        same_prompts as pool,
        output_len as point,
        1.25 as leeway
    from means
    where same_prompts is not null
),

first_groups as (
    {{ group_starts('first_points', 'point * leeway') }}
),

outputs as (
    select
        means.entry_id,
        prompts.first_point as input_len,
        hash(means.stated_work, prompts.first_point) as pool,
        coalesce(answers.first_point, means.output_len) as point
    from means
    left join first_groups as prompts on means.stated_work = prompts.pool and means.input_len = prompts.point
    left join first_groups as answers on means.same_prompts = answers.pool and means.output_len = answers.point
),

output_groups as (
    {{ group_starts('outputs', 'point * 1.05') }}
)

select
    outputs.entry_id,
    {{ whole('outputs.input_len') }} as about_input_len,
    {{ whole('output_groups.first_point') }} as about_output_len
from outputs
left join output_groups on outputs.pool = output_groups.pool and outputs.point = output_groups.point
