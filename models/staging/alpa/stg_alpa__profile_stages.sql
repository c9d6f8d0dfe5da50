-- One row per profile and candidate stage. Only a stage with every module has a cost.
{% set stage = 'entry_id, start_layer, end_layer, submesh, config' %}
with modules as (
    select *
    from {{ source('lake', 'alpa_modules') }}
    where isfinite(compute_cost) and isfinite(peak_memory)  -- a module that failed has both infinite
),

totals as (
    select
        {{ stage }},
        count(*) as modules_present,
        sum(compute_cost) as cost_s,
        max(compute_cost) filter (where module = 0) as forward_time_s,
        max(compute_cost) filter (where module = 1) as backward_time_s,
        max(peak_memory) as max_module_peak_bytes,
        max(temp_buffer_size) filter (where module = 0) as forward_buffer_bytes,
        max(temp_buffer_size) filter (where module = 1) as backward_buffer_bytes
    from modules
    group by {{ stage }}
),

mentions as (
    {%- for side in ['invar', 'outvar'] %}
        select
            {{ stage }},
            module,
            {{ side == 'invar' }} as is_input,
            unnest({{ side }}_names) as variable_name,
            unnest({{ side }}_sizes) as size_bytes,
            {{ 'unnest(donated_invars)' if side == 'invar' else 'false' }} as is_donated,
            unnest(list_transform(range(len({{ side }}_names)), lambda i: i in acc_grad_{{ side }}s_indices))
                as is_gradient
        from modules
        {{ 'union all' if not loop.last }}
    {%- endfor %}
),

-- A variable is known by its name, and counts once.
variables as (
    select
        {{ stage }},
        max(size_bytes) filter (where module = 0) as forward_bytes,
        max(size_bytes) filter (where module = 1) as backward_bytes,
        bool_or(module = 0) and not bool_or(module = 0 and is_donated) as is_live_in_forward,
        is_live_in_forward and bool_or(is_gradient or (module = 1 and is_input)) as is_kept,
        (is_kept or bool_or(module = 1)) and not bool_or(module = 1 and is_donated) as is_live_in_backward
    from mentions
    group by {{ stage }}, variable_name
),

memory as (
    select
        {{ stage }},
        sum(if(is_live_in_forward, forward_bytes, 0)) as forward_bytes,
        sum(if(is_kept, forward_bytes, 0)) as kept_bytes,
        sum(if(is_live_in_backward, coalesce(backward_bytes, forward_bytes), 0)) as backward_bytes
    from variables
    group by {{ stage }}
),

stages as (
    select
        stages.*,
        totals.* exclude ({{ stage }}),
        memory.* exclude ({{ stage }}),
        case
            when totals.modules_present = stages.n_modules or isfinite(stages.compute_cost) then 'complete'
            when totals.modules_present > 0 then 'partial'
            else 'empty'
        end as status,
        status = 'complete' and stages.n_modules <= 2 as has_known_memory
    from {{ source('lake', 'alpa_stages') }} as stages
    left join totals using ({{ stage }})
    left join memory using ({{ stage }})
)

select
    entry_id,
    'profiled' as origin,
    start_layer,
    end_layer,
    submesh,
    config as sharding_config,
    status,
    if(status = 'complete', coalesce(cost_s, compute_cost), null) as time_s,
    forward_time_s,
    backward_time_s,
    if(status = 'complete', max_module_peak_bytes, null) as max_module_peak_bytes,
    case when has_known_memory then greatest(
                coalesce(forward_bytes, 0) + forward_buffer_bytes, coalesce(backward_bytes, 0) + backward_buffer_bytes
            )
    end as memory_bytes,
    nullif(available_memory, 0) as available_memory_bytes,
    if(initial_var_sizes is null, null, coalesce(list_sum(initial_var_sizes), 0)) as initial_memory_bytes,
    if(has_known_memory and n_modules = 2, coalesce(kept_bytes, 0), null) as intermediate_memory_bytes,
    case
        when status != 'complete' then null
        when stages.max_n_succ_stages is not null then {{ whole('stages.max_n_succ_stages') }}
        else {{ stages_that_may_follow(spare_bytes(), 'intermediate_memory_bytes') }}
    end as max_n_succ_stages
from stages
