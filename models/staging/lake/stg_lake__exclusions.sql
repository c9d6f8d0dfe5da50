-- One row per run or path pattern that is excluded below a folder.
{{ config(meta={'looks_up': ['stg_lake__configs']}) }}
select
    configs.folder,
    configs.is_present,
    rules.position,
    rules.run_id as excluded_id,
    rules.path_regex,
    rules.reason
from {{ source('lake', 'exclusions') }} as rules
inner join {{ ref('stg_lake__configs') }} as configs on rules.entry_id = configs.entry_id
