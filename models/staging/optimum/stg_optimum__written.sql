-- One row per report with energy, in the shape and the units that the tool wrote.
{{ config(materialized='ephemeral', meta={'looks_up': ['lake.runs']}) }}
with phases as (
    select
        entry_id,
        case phase
            when 'preprocess_dataset' then 'preprocess'
            when 'call' then 'forward'
            else phase
        end as phase,
        { 'unit': 'kWh', 'cpu': cpu_kwh, 'ram': ram_kwh, 'gpu': gpu_kwh, 'total': total_kwh } as energy,
        if(efficiency is null, null, { 'unit': efficiency_unit, 'value': efficiency }) as efficiency
    from {{ source('lake', 'optimum_phases') }}
    where coalesce(total_kwh, gpu_kwh, cpu_kwh) is not null
),

reports as (
    select
        entry_id,
        {%- for phase in ['preprocess', 'decode', 'forward'] %}
            max({ 'energy': energy, 'efficiency': efficiency }) filter (where phase = '{{ phase }}') as {{ phase }},
        {%- endfor %}
        -- The script misspelt this key, and its readers rely on that.
        max({ 'energy': energy, 'efficiency': efficiency, 'efficency': efficiency }) filter (
            where phase = 'prefill'
        ) as prefill
    from phases
    where phase in ('preprocess', 'prefill', 'decode', 'forward')
    group by entry_id
)

select
    reports.*,
    runs.model as written_model,
    configs.tree_model
from reports
inner join {{ source('lake', 'runs') }} as runs on reports.entry_id = runs.entry_id
inner join {{ source('lake', 'optimum_runs') }} as configs on reports.entry_id = configs.entry_id
