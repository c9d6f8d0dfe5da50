-- One row per setup and group that is ranked by energy: the mean of the runs of its latest good sitting.
select
    lead_run_id as run_id,
    count(*) as runs,
    {%- for name in ['comparison_group', 'ranked_by', 'boundary', 'is_energy_score', 'has_later_unusable_run'] %}
        any_value({{ name }}) filter (where run_id = lead_run_id) as {{ name }},
    {%- endfor %}
    {%- for name in [
        'figure', 'gpu_wh_per_1000_queries', 'reported_gpu_wh_per_1000_queries', 'total_wh_per_1000_queries',
        'reported_total_wh_per_1000_queries', 'gpu_j_per_token', 'total_j_per_token',
    ] %}
        {{ finite(repeats_mean('candidates.' ~ name)) }} as {{ name }},
    {%- endfor %}
    {{ safe_stdev('candidates.figure') }} as figure_stdev
from {{ ref('int_energy_candidates') }} as candidates
where unranked_reason is null
group by lead_run_id
