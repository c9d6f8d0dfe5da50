{# The rows for `kind` of the models that formats/ lists, with exactly these columns: one that a model lacks is NULL.
   A model that feeds several kinds marks the rows of each with has_<kind>. #}
{% macro staged(kind, columns) %}
    select
        {%- for name, type in columns.items() %}
        try_cast("{{ name }}" as {{ type }}) as "{{ name }}"{{ ',' if not loop.last }}
        {%- endfor %}
    from (
        select null::boolean as has_{{ kind }}
            {%- for name, type in columns.items() %}, null::{{ type }} as "{{ name }}"{% endfor %}
        where false
        {%- set listed = energy_models() ~ throughput_models() ~ stage_models() ~ table_models() %}
        {%- for line in listed.splitlines() if kind in line.split() %}
        union all by name
        select columns('^(has_{{ kind }}|{{ columns | join("|") }})$') from {{ ref(line.split(':')[0].strip()) }}
        {%- endfor %}
    ) as formats
    where coalesce(has_{{ kind }}, true)
{% endmacro %}

{# The staged measurements of each run. `measures` are doubles: NaN and infinity become NULL, and they and negative
   values are listed in odd_values for mart_findings. #}
{% macro measurements(kind, columns, measures) %}
    {%- set types = dict(entry_id='bigint', **columns) -%}
    {%- for name in measures %}{% set _ = types.update({name: 'double'}) %}{% endfor -%}
    select
        runs.run_id,
        {%- for name in columns %}
        staged."{{ name }}",
        {%- endfor %}
        {%- for name in measures %}
        {{ finite('staged.' ~ name) }} as {{ name }},
        {%- endfor %}
        case when {% for name in measures %}not staged.{{ name }} between 0 and 1e300{{ ' or ' if not loop.last }}{% endfor %} then
            list_filter(
                [{% for name in measures %}{'name': '{{ name }}', 'value': staged.{{ name }}}{{ ', ' if not loop.last }}{% endfor %}],
                lambda measure: not measure.value between 0 and 1e300
            )
        end as odd_values
    from ({{ staged(kind, types) }}) as staged
    inner join {{ ref('int_runs') }} as runs on staged.entry_id = runs.entry_id
{% endmacro %}
