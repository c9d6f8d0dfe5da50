-- The speed, latency and energy of each ranked setup, in figures that are the same throughout its group.
{{ config(meta={'looks_up': ['int_energy', 'int_flags', 'int_runs']}) }}
{% set latencies = [
    'request_latency_s', 'latency_mean_s', 'latency_p50_s', 'tpot_mean_s', 'tpot_p50_s', 'itl_mean_s', 'itl_p50_s',
] %}
with speeds as (
    select
        candidates.comparison_group as speed_group,
        runs.series_id,
        {{ ranking_flags('candidates', 'runs', 'flags') }} as flags,
        speeds.*
    from {{ ref('int_throughput_candidates') }} as candidates
    inner join {{ ref('int_runs') }} as runs on candidates.run_id = runs.run_id
    inner join {{ ref('int_speeds') }} as speeds
        on candidates.run_id = speeds.run_id and candidates.phase = speeds.phase
    left join {{ ref('int_flags') }} as flags on candidates.run_id = flags.run_id
    where candidates.unranked_reason is null
        -- Any other total is the same requests again, with their prompts.
        and (speeds.phase != 'total' or speeds.is_main_phase)
),

energies as (
    select
        run_id,
        phase,
        boundary,
        if(coalesce(uses_gpu, gpu_energy_wh is not null) and boundary != 'wall', 'gpu', 'total') as part,
        {{ wh_to_joules("if(part = 'gpu', corrected_gpu_energy_wh, corrected_total_energy_wh)") }} as joules,
        {{ ratio('joules', 'tokens') }} as per_token,
        {{ ratio('joules', 'queries') }} as per_query
    from {{ ref('int_energy') }}
    where coalesce(phase_role, 'work') = 'work' and joules > 0 and coalesce(per_token, per_query) is not null
),

-- Energy that is not split by phase belongs to the main one.
joined as (
    select
        speeds.*,
        coalesce(energies.per_token, energies.per_query) as energy_j,
        if(energies.per_token is null, 'query', 'token') as item,
        energies.part || '_j_per_' || item as energy_metric,
        concat_ws('; ', speeds.speed_group, case
            when energies.boundary = 'wall' then 'energy at the wall'
            when energies.part = 'gpu' then 'GPU energy'
            when energies.part = 'total' then 'total energy'
        end || ' per ' || item) as comparison_group
    from speeds
    left join energies
        on speeds.run_id = energies.run_id
            and (speeds.phase = energies.phase or (energies.phase = 'run' and speeds.is_main_phase))
    qualify row_number() over (partition by speeds.run_id, speeds.phase order by energies.phase = 'run') = 1
),

-- A group takes the first kind of latency that most of its setups have.
counted as (
    select
        *,
        [
            {%- for name in latencies %}
                count(if({{ name }} > 0, 1, null)) over (partition by comparison_group),
            {%- endfor %}
        ] as counts,
        list_position(counts, nullif(list_max(counts), 0)) as choice
    from joined
)

select
    comparison_group,
    run_id,
    series_id,
    phase,
    flags,
    tokens_per_s,
    keeps_up,
    rate as speed,
    rate_name as speed_metric,
    nullif(list_extract([{{ latencies | join(', ') }}], choice), 0) as latency_s,
    list_extract({{ latencies }}, choice) as latency_metric,
    energy_j,
    energy_metric
from counted
