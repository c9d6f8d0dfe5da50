with sums as (
    select
        pooled.lead_run_id as run_id,
        energy.phase,
        sum(energy.corrected_gpu_energy_wh) as gpu_wh,
        sum(energy.corrected_total_energy_wh) as total_wh
    from {{ ref('int_energy_candidates') }} as pooled
    inner join {{ ref('fct_energy') }} as energy on pooled.run_id = energy.run_id
    where pooled.unranked_reason is null and energy.phase_role = 'work'
    group by pooled.lead_run_id, energy.phase
),

phases as (
    select
        ranking.comparison_group,
        ranking.rank,
        ranking.model,
        ranking.hardware,
        energy.phase,
        ranking.gpu_wh_per_1000_queries as run_gpu_figure,
        ranking.total_wh_per_1000_queries as run_total_figure,
        {%- for part in ['gpu', 'total'] %}
            energy.{{ part }}_wh / nullif(sum(energy.{{ part }}_wh) over same_run, 0) as {{ part }}_share,
        {%- endfor %}
        ranking.run_id
    from {{ ref('mart_energy_ranking') }} as ranking
    inner join sums as energy on ranking.run_id = energy.run_id
    where ranking.ranked_by like '%wh_per_1000_queries'
    window same_run as (partition by ranking.comparison_group, ranking.run_id)
)

-- As shares of the ranking's figures, the phases always add up to them.
select
    comparison_group,
    rank,
    model,
    hardware,
    phase,
    run_gpu_figure * gpu_share as gpu_wh_per_1000_queries,
    run_total_figure * total_share as total_wh_per_1000_queries,
    run_id
from phases
order by comparison_group, rank, run_id, phase
