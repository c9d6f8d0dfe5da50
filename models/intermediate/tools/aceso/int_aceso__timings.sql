-- One row per measured or predicted run, stage and rank.
{{ config(meta={'looks_up': ['int_aceso__entries']}) }}
with stages as (
    select * from {{ ref('stg_aceso__measured_stages') }}
    union all by name
    select * from {{ ref('stg_aceso__predicted_stages') }}
)

select
    entries.run_id,
    {%- for name in ['time_s', 'memory_bytes', 'normal_memory_bytes', 'reserved_memory_bytes'] %}
        {{ finite('stages.' ~ name) }} as {{ name }},
    {%- endfor %}
    stages.origin,
    stages.stage,
    stages.rank
from stages
inner join {{ ref('int_aceso__entries') }} as entries on stages.entry_id = entries.entry_id and entries.is_chosen
