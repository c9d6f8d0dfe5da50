-- One row per report of AI Energy Score's harness. It gives neither the task nor the length asked for.
{{ config(meta={'by_run': true, 'looks_up': ['lake.optimum_runs']}) }}
select
    reports.*,
    configs.scenario || ', dataset ' || configs.dataset_name || ', ' || configs.num_samples || ' queries' as workload,
    true as is_work_named_by_task,
    nullif(reports.output_tokens, 0) as tokens
from {{ source('lake', 'energy_score_reports') }} as reports
inner join {{ source('lake', 'optimum_runs') }} as configs on reports.entry_id = configs.entry_id
