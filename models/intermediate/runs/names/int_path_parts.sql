-- The folders and file names of the paths that may have to name a model or a device.
{{ config(materialized='ephemeral') }}
with paths as (
    select
        named_path,
        bool_or(may_lack_model) as may_name_model,
        bool_or(lacks_accelerator) as may_name_device
    from {{ ref('int_name_clues') }}
    group by named_path
)

select
    *,
    unnest(string_split(named_path, '/')) as part,
    unnest(range(len(string_split(named_path, '/')))) as depth
from paths
where may_name_model or may_name_device
