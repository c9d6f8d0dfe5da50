{{ config(materialized='ephemeral') }}
select
    entry_id,
    'clock_restarted' as check_name,
    'warning' as severity,
    printf('its duration of %.5g s seems to count from the last start_task(), unlike its energy; ', reported_duration_s)
    || coalesce(printf('that covers %.5g s', duration_s), 'so it has no duration or mean power') as message,
    reported_duration_s as reported_value,
    duration_s as corrected_value
from {{ ref('stg_codecarbon__trackers') }}
where duration_s is distinct from reported_duration_s
