-- Each stage's time is that of a whole iteration.
{{ config(materialized='ephemeral') }}
select
    unnest(['aceso_measured', 'aceso_predicted']) as format,
    true as times_whole_iterations
