-- One row per good optimum-benchmark run with energy, in the shape and the units of its report.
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
),

named as (
    select
        runs.run_id,
        runs.task,
        runs.hardware,
        runs.ordered_at,
        reports.* exclude (entry_id),
        strftime(runs.started_at, '%Y-%m-%d-%H-%M-%S') as date,
        -- The script names a model by its folders. A label or an alias overrides them.
        coalesce(if(runs.model = written.model, configs.tree_model, null), runs.model) as full_name,
        hash(runs.task, runs.hardware_key, coalesce(full_name, runs.model_key)) as row_key
    from {{ ref('int_runs') }} as runs
    inner join reports on runs.entry_id = reports.entry_id
    inner join {{ source('lake', 'runs') }} as written on runs.entry_id = written.entry_id
    inner join {{ source('lake', 'optimum_runs') }} as configs on runs.entry_id = configs.entry_id
    where runs.status = 'ok'
)

select
    * exclude (full_name),
    nullif(regexp_extract(full_name, '^(.*)/', 1), '') as org,
    {{ base_name('full_name') }} as model
from named
