{# The models of the energy formats, and what each feeds. docs/adding-a-format.md explains the kinds. #}
{% macro energy_models() %}
    stg_optimum_benchmark: energy throughput samples
    stg_optimum_early: energy throughput
    stg_energy_score_harness: energy throughput
    stg_codecarbon: energy
    stg_energy_leaderboard: energy
    stg_ml_energy: energy throughput
    stg_nvidia_smi: energy
    int_power_windows: energy
    find_optimum_doubts: findings
    find_power_doubts: findings
{% endmacro %}
