-- The modules of the complete layers of each profile that was made layer by layer.
select modules.*
from {{ ref('fct_stage_modules') }} as modules
inner join {{ ref('int_stages') }} as stages using (run_id, start_layer, end_layer, submesh, sharding_config)
inner join {{ ref('int_runs') }} as runs using (run_id)
where stages.status = 'complete' and (runs.settings ->> 'profile_mode') = 'individual'
