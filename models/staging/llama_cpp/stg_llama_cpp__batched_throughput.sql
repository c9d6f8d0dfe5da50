-- One row per run and phase. Rates are sums over the parallel sequences, and are kept as printed: the table's times
-- have only three decimals.
with points as (
    select
        *,
        pp::double * if(is_pp_shared, 1, pl) as tokens_read,
        tg::double * pl as tokens_made,
        pp || if(is_pp_shared, '-token shared prompt', '-token prompt') as prompt,
        concat_ws(', ', prompt, tg || ' new tokens', if(is_tg_separate, 'one sequence after another', null)) as work
    from {{ source('lake', 'llama_batched_points') }}
),

phases as (
    select
        entry_id,
        pl as concurrency,
        pp as prompt_tokens,
        unnest([0, tg, tg]) as new_tokens,
        unnest(['prefill', 'decode', 'total']) as phase,
        unnest(['work', 'work', 'overlap']) as phase_role,
        unnest([prompt, work, work]) as workload,
        unnest([tokens_read, tokens_made, tokens_read + tokens_made]) as counted,
        unnest([speed_pp, speed_tg, speed]) as tokens_per_s,
        unnest([t_pp, t_tg, t]) as time_s
    from points
)

select
    entry_id,
    phase,
    phase_role,
    workload,
    prompt_tokens,
    new_tokens,
    0 as depth,
    concurrency,
    {{ whole('counted') }} as tokens,
    tokens_per_s,
    nullif(time_s, 0) as latency_mean_s,
    1 as repeats
from phases
where counted > 0
