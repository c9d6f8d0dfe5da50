{# The models of the energy formats, and what each feeds. docs/adding-a-format.md explains the kinds. #}
{% macro energy_models() %}
    stg_optimum_benchmark: energy throughput samples
    stg_codecarbon: energy
    stg_energy_leaderboard: energy
    stg_ml_energy: energy throughput
    stg_nvidia_smi: energy
    find_optimum_doubts: findings
{% endmacro %}
