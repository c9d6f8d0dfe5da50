-- The modules of the complete layers of each profile that was made layer by layer.
{{ config(meta={'looks_up': ['int_stages']}) }}
select modules.*
from {{ ref('int_modules') }} as modules
inner join {{ ref('int_stages') }} as stages using (run_id, start_layer, end_layer, submesh, sharding_config)
where stages.status = 'complete' and modules.is_layer_by_layer
