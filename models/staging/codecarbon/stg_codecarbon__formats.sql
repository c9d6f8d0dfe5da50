-- It watches other work, as a power log does.
{{ config(materialized='ephemeral') }}
select
    'codecarbon' as format,
    true as is_observer
