{# The models of the stage formats, and what each feeds. docs/adding-a-format.md explains the kinds. #}
{% macro stage_models() %}
    stg_aceso_measured: stages
    stg_aceso_predicted: stages
    stg_aceso_operators: stages
    stg_aceso_transfers: bandwidth
    stg_alpa_profile: stages
    stg_alpa_benchmark: throughput samples
    stg_alpa_inference_stages: stages
    stg_scope_timings: stages samples
    int_aceso_errors: predictions
    int_aceso_summary_errors: predictions
    find_aceso_doubts: findings
    find_alpa_doubts: findings
{% endmacro %}
