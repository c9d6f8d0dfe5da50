{# The models of the tables that users map in benchhouse.yml, and what each feeds. #}
{% macro table_models() %}
    stg_mapped_table: energy throughput stages
    int_mapped_predictions: predictions
{% endmacro %}
