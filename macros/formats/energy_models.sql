{# The models of the energy formats, and what each feeds. docs/adding-a-format.md explains the kinds. #}
{% macro energy_models() %}
    stg_optimum_benchmark: energy throughput samples
    find_optimum_doubts: findings
{% endmacro %}
