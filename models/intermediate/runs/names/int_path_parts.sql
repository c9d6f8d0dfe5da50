-- The folders and file names of the paths that may have to name a model or a device.
{{ config(materialized='ephemeral') }}
with paths as (
    select
        path,
        string_split(path, '/') as parts,
        bool_or(may_lack_model) as may_name_model,
        bool_or(lacks_accelerator)
        and not regexp_matches(lower(path), '(?:^|[^a-z0-9])cpu(?:only)?(?:$|[^a-z0-9])') as may_name_device
    from {{ ref('int_name_cases') }}
    group by path
)

select
    * exclude (parts),
    unnest(parts) as part,
    unnest(range(len(parts))) as depth
from paths
