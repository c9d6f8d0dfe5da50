select
    run_id,
    start_layer,
    end_layer,
    submesh,
    sharding_config,
    module,
    status,
    compute_cost_s,
    peak_memory_bytes,
    temp_buffer_bytes,
    available_memory_bytes,
    invar_names,
    invar_sizes_bytes,
    donated_invars,
    outvar_names,
    outvar_sizes_bytes,
    acc_grad_invars_indices,
    acc_grad_outvars_indices,
    initial_var_names,
    initial_var_sizes_bytes
from {{ ref('int_modules') }}
order by run_id, start_layer, end_layer, submesh, sharding_config, module
