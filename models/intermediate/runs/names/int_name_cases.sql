-- Runs with the same clues are resolved once.
{{ config(materialized='ephemeral') }}
select distinct * exclude (record_id) from {{ ref('int_name_clues') }}
