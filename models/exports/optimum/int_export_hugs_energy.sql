-- One row per good optimum-benchmark run with energy, in the shape and the units of its report.
{{ config(meta={'by_run': true, 'looks_up': ['int_runs']}) }}
with named as (
    select
        runs.run_id,
        runs.task,
        runs.hardware,
        runs.ordered_at,
        reports.* exclude (entry_id, written_model, tree_model),
        strftime(runs.started_at, '%Y-%m-%d-%H-%M-%S') as date,
        -- The script names a model by its folders. A label or an alias overrides them.
        coalesce(if(runs.model = reports.written_model, reports.tree_model, null), runs.model) as full_name,
        hash(runs.task, runs.hardware_key, coalesce(full_name, runs.model_key)) as row_key
    from {{ ref('int_runs') }} as runs
    inner join {{ ref('stg_optimum__written') }} as reports on runs.entry_id = reports.entry_id
    where runs.status = 'ok' and runs.excluded_reason is null
)

select
    * exclude (full_name),
    nullif(regexp_extract(full_name, '^(.*)/', 1), '') as org,
    {{ base_name('full_name') }} as model
from named
