-- One row per format and setting that a run states, with what the seeds say of it. An unknown one is tuning.
with distinct_settings as (
    select distinct
        format,
        settings
    from {{ ref('int_run_descriptions') }}
),

stated as (
    select distinct
        format,
        unnest(json_keys(settings)) as setting
    from distinct_settings
),

rules as (
    select
        * exclude (format),
        unnest(string_split(coalesce(format, ''), ' ')) as format
    from {{ ref('int_setting_roles') }}
)

select
    stated.format,
    stated.setting,
    coalesce(rules.role, 'tuning') as role,
    rules.role is not null and not contains(rules.setting, '*') as is_known,
    rules.default_value,
    rules.stands_for
from stated
left join rules on rules.format in (stated.format, '') and lower(stated.setting) glob lower(rules.setting)
qualify row_number() over (
        partition by stated.format, stated.setting
        order by
            rules.format = '' asc, contains(rules.setting, '*') asc, length(rules.setting) desc, rules.setting asc
    ) = 1
