{# The models of the throughput formats, and what each feeds. docs/adding-a-format.md explains the kinds. #}
{% macro throughput_models() %}
    stg_llama_cpp_log: throughput settings
    find_prompt_counted_as_decode: findings
{% endmacro %}
