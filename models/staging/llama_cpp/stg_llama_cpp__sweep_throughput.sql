-- One row per run and phase. Both phases start at the same depth: the tool takes the generated tokens out again.
with phases as (
    select
        entry_id,
        n_kv as depth,
        unnest(['prefill', 'decode']) as phase,
        unnest([pp, 0]) as prompt_tokens,
        unnest([0, tg]) as new_tokens,
        unnest([pp, tg]) as tokens,
        unnest([speed_pp, speed_tg]) as tokens_per_s,
        unnest([t_pp, t_tg]) as time_s
    from {{ source('lake', 'llama_sweep_points') }}
)

select
    * exclude (time_s),
    concat_ws(
        ', ', tokens || if(phase = 'prefill', '-token prompt', ' new tokens'), 'at depth ' || nullif(depth, 0)
    ) as workload,
    nullif(time_s, 0) as latency_mean_s,
    1 as sequences
from phases
where tokens > 0
