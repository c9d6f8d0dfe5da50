-- One row per llama.cpp log, with the columns of analysis.py in its order. It rounds as the log prints.
{% set phases = {'eval': 'decode', 'p_eval': 'prefill', 'sample': 'sample'} %}
with runs as (
    select * from {{ ref('int_runs') }}
    where format = 'llama_cpp_log'
),

rates as (
    select
        run_id,
        {%- for name, phase in phases.items() %}
            max(tokens_per_s) filter (where phase = '{{ phase }}') as ts_{{ name }},
        {%- endfor %}
    from {{ ref('fct_throughput') }}
    where run_id in (select runs.run_id from runs)
    group by run_id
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
from runs
inner join {{ source('lake', 'llama_cpp_logs') }} as logs on runs.entry_id = logs.entry_id
left join rates on runs.run_id = rates.run_id
