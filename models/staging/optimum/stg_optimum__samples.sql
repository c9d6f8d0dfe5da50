{{ config(materialized='ephemeral') }}
select
    entry_id,
    phase,
    warmups,
    map { 'latency_s': latencies_s, 'gpu_energy_wh': pass_gpu_wh, 'total_energy_wh': pass_total_wh } as samples
from {{ ref('stg_optimum__phases') }}
