{# What a candidate stage leaves free on its device. #}
{% macro spare_bytes() -%}
    (available_memory_bytes - memory_bytes - initial_memory_bytes)
{%- endmacro %}

{# Each stage that follows makes this one keep one more micro-batch of activations. #}
{% macro stages_that_may_follow(spare_bytes, intermediate_bytes) -%}
    case when isfinite({{ spare_bytes }}) and isfinite({{ intermediate_bytes }}) then
        least(greatest(floor(({{ spare_bytes }}) / greatest({{ intermediate_bytes }}, 1e-8)) - 1, -1), 1048576)::bigint
    end
{%- endmacro %}
