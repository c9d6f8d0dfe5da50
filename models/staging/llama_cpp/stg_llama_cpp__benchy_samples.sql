{{ config(materialized='ephemeral') }}
select
    entry_id,
    phase,
    map { 'tokens_per_s': rates } as samples
from {{ ref('stg_llama_cpp__benchy_phases') }}
