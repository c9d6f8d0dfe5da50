{# The rows of `models`, with exactly these columns: one that a model lacks is NULL. Each model's name ends in the
   `kind`, and it may have no other column. #}
{% macro union_of(kind, models, columns) %}
    -- kind: {{ kind }}
    with of_all_tools as (
        select
            {%- for name, type in columns.items() %}
            null::{{ type }} as "{{ name }}"{{ ',' if not loop.last }}
            {%- endfor %}
        where false
        {%- for model in models %}
        union all by name
        select * from {{ model }}
        {%- endfor %}
    )

    select
        {%- for name, type in columns.items() %}
        try_cast("{{ name }}" as {{ type }}) as "{{ name }}"{{ ',' if not loop.last }}
        {%- endfor %}
    from of_all_tools
{% endmacro %}

{# The same for each run, from the one of its copies that stands for it. The models give an entry_id.

   `measures` are doubles: NaN and infinity become NULL, and they and negative values are listed in odd_values.
   A workload that is_work_named_by_task says too little alone, and is unknown until a file or a label gives the task. #}
{% macro measurements(kind, models, columns, measures=[]) %}
    {%- set types = dict(entry_id='bigint', **columns) -%}
    {%- if 'workload' in columns %}{% set _ = types.update({'is_work_named_by_task': 'boolean'}) %}{% endif -%}
    {%- for name in measures %}{% set _ = types.update({name: 'double'}) %}{% endfor -%}
    with staged as (
        {{ union_of(kind, models, types) }}
    )

    select
        runs.run_id,
        {%- for name in columns %}
        {%- if name == 'workload' %}
        if(staged.is_work_named_by_task and runs.task is null, null, staged.workload) as workload,
        {%- else %}
        staged."{{ name }}",
        {%- endif %}
        {%- endfor %}
        {%- for name in measures %}
        {{ finite('staged.' ~ name) }} as {{ name }},
        {%- endfor %}
        {%- if measures %}
        case when {% for name in measures %}not staged.{{ name }} between 0 and 1e300{{ ' or ' if not loop.last }}{% endfor %} then
            list_filter(
                [{% for name in measures %}{'name': '{{ name }}', 'value': staged.{{ name }}}{{ ', ' if not loop.last }}{% endfor %}],
                lambda measure: not measure.value between 0 and 1e300
            )
        end as odd_values
        {%- endif %}
    from staged
    inner join {{ ref('int_runs') }} as runs on staged.entry_id = runs.entry_id
{% endmacro %}
