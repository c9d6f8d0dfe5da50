{{ config(materialized='ephemeral') }}
select * exclude (rates) from {{ ref('stg_llama_cpp__benchy_phases') }}
