{# NULL for a list with NaN or a huge value, on which DuckDB's own function stops the build. #}
{% macro list_stdev(values) -%}
    list_stddev_samp(if(list_max({{ values }}) < 1e100 and list_min({{ values }}) > -1e100, {{ values }}, null))
{%- endmacro %}
