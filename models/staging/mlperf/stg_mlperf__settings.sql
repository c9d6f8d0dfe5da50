-- One row per run whose system is described in the submission's systems/ folder.
{{ config(meta={'looks_up': ['lake.entries', 'stg_lake__runs']}) }}
{% set absent = "('', '-', '0', 'n/a', 'na', 'none', 'null')" %}
with entries as (
    select
        entry_id,
        regexp_extract(file, '(?i)^(.*)/(?:results|compliance|audit|systems)/', 1) as submission
    from {{ source('lake', 'entries') }}
    where format in ('mlperf_inference', 'mlperf_system')
),

described as (
    select
        entries.submission,
        systems.name,
        lower(coalesce(systems.accelerator_model_name, '')) not in {{ absent }}
        and lower(coalesce(systems.accelerators_per_node, '?')) not in {{ absent }} as has_accelerator,
        try_cast(if(has_accelerator, systems.accelerators_per_node, systems.host_processors_per_node) as double)
        * coalesce(try_cast(systems.number_of_nodes as double), 1) as chips,
        case
            when has_accelerator then systems.accelerator_model_name
            -- Some files list no accelerator for results that plainly came from one.
            when regexp_matches(concat(systems.name, ' ', systems.framework), '(?i)gpu|cuda|tensorrt|trt') then null
            when lower(systems.host_processor_model_name) not in {{ absent }} then systems.host_processor_model_name
        end as chip
    from {{ source('lake', 'mlperf_systems') }} as systems
    inner join entries on systems.entry_id = entries.entry_id
)

select
    runs.entry_id,
    max(if(described.chips > 1, printf('%gx ', described.chips), '') || described.chip) as hardware,
    max({{ whole('described.chips') }}) filter (
        where described.has_accelerator and described.chips >= 1 and described.chips = floor(described.chips)
    ) as devices
from {{ ref('stg_lake__runs') }} as runs
inner join entries on runs.entry_id = entries.entry_id
inner join described on entries.submission = described.submission and runs.hardware = described.name
group by runs.entry_id
