-- Timings lie in a folder for each scope, and say nothing of the input that the scope pins.
{{ config(materialized='ephemeral') }}
select
    'scope_timings' as format,
    true as is_filed_by_scope
