{{ config(meta={'looks_up': ['int_files', 'int_runs']}) }}
with findings as (
    select
        findings.run_id,
        runs.model,
        runs.hardware,
        runs.source_path,
        findings.check_name,
        findings.severity,
        findings.message,
        findings.reported_value,
        findings.corrected_value
    from {{ ref('int_findings') }} as findings
    inner join {{ ref('int_runs') }} as runs on findings.run_id = runs.run_id

    union all by name

    select
        set_aside.run_id,
        {{ relative_path('set_aside.location', 'files.source') }} as source_path,
        'set_aside' as check_name,
        'error' as severity,
        'the run is in no other table, as ' || set_aside.fault || '; correct its file, or forget it' as message
    from {{ ref('stg_lake__set_aside') }} as set_aside
    inner join {{ ref('int_files') }} as files on set_aside.file = files.location
)

select * from findings
order by list_position(['error', 'warning', 'info'], severity), check_name, source_path, run_id, message
