with findings as (
    {{ staged('findings', {
        'run_id': 'varchar', 'check_name': 'varchar', 'severity': 'varchar', 'message': 'varchar',
        'reported_value': 'double', 'corrected_value': 'double',
    }) }}
    {%- for model in ['find_run_doubts', 'find_odd_values', 'find_energy_doubts'] %}
        union all by name
        select * from {{ ref(model) }}
    {%- endfor %}
)

select distinct
    findings.run_id,
    runs.model,
    runs.hardware,
    runs.source_path,
    findings.check_name,
    findings.severity,
    findings.message,
    {{ finite('findings.reported_value') }} as reported_value,
    {{ finite('findings.corrected_value') }} as corrected_value
from findings
inner join {{ ref('int_runs') }} as runs on findings.run_id = runs.run_id
order by
    list_position(['error', 'warning', 'info'], findings.severity),
    findings.check_name,
    runs.source_path,
    findings.run_id,
    findings.message
