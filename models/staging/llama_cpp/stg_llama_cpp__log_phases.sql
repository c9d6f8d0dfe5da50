-- One row per run and phase. Rates come from counts and times, as the printed ones have two decimals.
{{ config(meta={'by_run': true, 'looks_up': ['lake.runs']}) }}
with logs as (
    select
        logs.*,
        runs.batch_size as prompt_chunk,
        -- llama.cpp books every one-token step as decode, also one that reads the prompt.
        greatest(n_eval::double - greatest(n_sample::double - 1, 0), 0) as prompt_steps,
        if(n_sample is null, null, {{ whole('prompt_steps') }}) as prompt_tokens_in_decode,
        {{ whole('n_p_eval::double + coalesce(prompt_tokens_in_decode, 0)') }} as prompt_tokens,
        prompt_tokens || '-token prompt' as prompt,
        if(n_predict < 0, 'unlimited', n_predict::varchar) || ' new tokens' as generation
    from {{ source('lake', 'llama_cpp_logs') }} as logs
    inner join {{ source('lake', 'runs') }} as runs on logs.entry_id = runs.entry_id
),

phases as (
    select
        entry_id,
        prompt_chunk,
        prompt_tokens,
        prompt_tokens_in_decode,
        if(n_predict >= 0, n_predict, null) as tokens_asked_for,
        unnest(['prefill', 'decode', 'sample', 'load_model']) as phase,
        unnest(['work', 'work', 'overlap', 'setup']) as phase_role,
        unnest([prompt, prompt || ', ' || generation, generation, null]) as workload,
        unnest([n_p_eval, n_eval, n_sample, null]) as counted,
        unnest([t_p_eval_us, t_eval_us, t_sample_us, t_load_us]) as time_us
    from logs
)

select
    entry_id,
    phase,
    phase_role,
    workload,
    {{ whole('nullif(counted, 0)::double') }} as tokens,
    if(counted = 0, null, {{ to_seconds('nullif(time_us, 0)', "'us'") }}) as latency_mean_s,
    tokens / latency_mean_s as tokens_per_s,
    if(latency_mean_s is null, null, 1) as repeats,
    if(phase = 'decode', prompt_tokens_in_decode, null) as prompt_tokens_in_decode,
    if(phase in ('prefill', 'decode'), prompt_tokens, null) as prompt_tokens,
    case when phase = 'prefill' then 0 when phase != 'load_model' then tokens_asked_for end as new_tokens,
    prompt_chunk
from phases
