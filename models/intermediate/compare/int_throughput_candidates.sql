-- Every work phase of a run whose format measures speed, with its group, or the reason why it is not ranked.
select
    run_id,
    phase,
    comparison_group,
    unranked_reason
from {{ ref('int_phase_pools') }}
where is_timed
