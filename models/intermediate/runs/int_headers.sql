-- What the files say of each run, with the settings and hardware that staging models work out.
{{ config(materialized='ephemeral') }}
with derived as (
    {{ staged('settings', {'entry_id': 'bigint', 'settings': 'json', 'hardware': 'varchar'}) }}
)

select
    runs.* exclude (settings, hardware),
    if(derived.settings is null, runs.settings::json, json_merge_patch(runs.settings, derived.settings)) as settings,
    coalesce(derived.hardware, runs.hardware) as hardware
from {{ source('lake', 'runs') }} as runs
left join derived on runs.entry_id = derived.entry_id
