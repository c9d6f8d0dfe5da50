-- One row per run of llama-benchy, which has one phase. Rates are sums over the concurrent requests.
{{ config(meta={'by_run': true}) }}
with phases as (
    select
        *,
        -- The prompt's rate counts the context too, unless an earlier request put that in the server's cache.
        is_context_load or (is_prefill and not is_cached) as reads_context,
        {{ whole('if(is_context_load, 0, pp)::double + if(reads_context, depth, 0)') }} as prompt_tokens,
        if(reads_context, 0, depth) as start_depth,
        if(is_prefill, 0, tg) as new_tokens
    from {{ source('lake', 'llama_benchy_phases') }}
)

select
    entry_id,
    if(is_prefill, 'prefill', 'decode') as phase,
    case
        when new_tokens is not null then concat_ws(
                ', ',
                prompt_tokens || '-token prompt',
                nullif(new_tokens, 0) || ' new tokens',
                if(is_cached, 'at cached depth ', 'at depth ') || nullif(start_depth, 0)
            )
    end as workload,
    prompt_tokens,
    new_tokens,
    start_depth as depth,
    concurrency,
    {{ whole('if(is_prefill, prompt_tokens, new_tokens)::double * concurrency') }} as tokens,
    mean_ts as tokens_per_s,
    len(samples_ts) as repeats,
    -- The tool's spread divides by the number of repeats, and is 0 for one.
    coalesce({{ list_stdev('samples_ts') }}, {{ finite('nullif(std_ts, 0)') }}) as rate_stdev,
    {{ to_seconds('e2e_ttft_ms', "'ms'") }} as ttft_mean_s,
    samples_ts as rates
from phases
