-- One row per profile, candidate stage and module.
{{ config(meta={'looks_up': ['lake.runs']}) }}
with modules as (
    select
        *,
        isfinite(compute_cost) and isfinite(peak_memory) as has_run
    from {{ source('lake', 'alpa_modules') }}
)

select
    stages.entry_id,
    stages.start_layer,
    stages.end_layer,
    stages.submesh,
    stages.config as sharding_config,
    modules.module,
    if(modules.has_run, 'complete', 'failed') as status,
    if(modules.has_run, modules.compute_cost, null) as compute_cost_s,
    if(modules.has_run, {{ whole('modules.peak_memory') }}, null) as peak_memory_bytes,
    if(modules.has_run, {{ whole('modules.temp_buffer_size') }}, null) as temp_buffer_bytes,
    if(modules.has_run, {{ whole('modules.available_memory') }}, null) as available_memory_bytes,
    modules.invar_names,
    try_cast(modules.invar_sizes as bigint[]) as invar_sizes_bytes,
    modules.donated_invars,
    modules.outvar_names,
    try_cast(modules.outvar_sizes as bigint[]) as outvar_sizes_bytes,
    modules.acc_grad_invars_indices,
    modules.acc_grad_outvars_indices,
    stages.initial_var_names,
    try_cast(stages.initial_var_sizes as bigint[]) as initial_var_sizes_bytes,
    (runs.settings ->> 'profile_mode') = 'individual' as is_layer_by_layer
from modules
inner join {{ source('lake', 'alpa_stages') }} as stages using (entry_id, start_layer, end_layer, submesh, config)
inner join {{ source('lake', 'runs') }} as runs on stages.entry_id = runs.entry_id
