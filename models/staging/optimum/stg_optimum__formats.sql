-- It measures with a tracker, whose own file lies beside its report.
{{ config(materialized='ephemeral') }}
select
    'optimum_benchmark' as format,
    true as includes_trackers
