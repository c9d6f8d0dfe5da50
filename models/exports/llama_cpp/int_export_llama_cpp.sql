-- One row per llama.cpp log, with the columns of analysis.py in its order. It rounds as the log prints.
{{ config(meta={'by_run': true, 'looks_up': ['int_runs']}) }}
{% set phases = {'eval': 'decode', 'p_eval': 'prefill', 'sample': 'sample'} %}
with rates as (
    select
        entry_id,
        {%- for name, phase in phases.items() %}
            max({{ finite('tokens_per_s') }}) filter (where phase = '{{ phase }}') as ts_{{ name }},
        {%- endfor %}
    from {{ ref('stg_llama_cpp__log_phases') }}
    group by entry_id
)

select
    runs.run_id,
    runs.ordered_at,
    runs.hardware_key as hardware,
    logs.batch_size,
    logs.n_predict as n_predictions,
    logs.ctx_size as context_size,
    runs.model as model_name,
    logs.threads,
    logs.top_k,
    logs.top_p,
    case when logs.numa then 'True' when not logs.numa then 'False' end as numa,
    {%- for name in phases %}
        round({{ ratio('1000', 'rates.ts_' ~ name) }}, 2) as mst_{{ name }},
    {%- endfor %}
    logs.n_eval,
    logs.n_p_eval,
    logs.n_sample,
    logs.t_eval_us,
    logs.t_load_us,
    logs.t_p_eval_us,
    logs.t_sample_us,
    {%- for name in phases %}
        round(rates.ts_{{ name }}, 2) as ts_{{ name }},
    {%- endfor %}
from {{ ref('stg_llama_cpp__log_written') }} as logs
inner join {{ ref('int_runs') }} as runs on logs.entry_id = runs.entry_id
left join rates on logs.entry_id = rates.entry_id
where runs.excluded_reason is null
