-- One row per log, as the tool wrote it.
{{ config(materialized='ephemeral') }}
select * from {{ source('lake', 'llama_cpp_logs') }}
