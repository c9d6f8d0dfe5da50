-- One row per tracker's run, or per task of one.
with trackers as (
    select * from {{ source('lake', 'codecarbon_runs') }}
)

select
    entry_id,
    task_name is not null and tracker_id in (
        select parents.tracker_id from trackers as parents
        where parents.task_name is null
    ) as is_part_of_another,
    -- The tool writes 0 for a part that is absent or that it could not measure.
    {%- for part in ['cpu', 'gpu', 'ram', 'total'] %}
        {{ kwh_to_wh('nullif(' ~ part ~ '_kwh, 0)') }} as {{ part }}_energy_wh,
    {%- endfor %}
    if(total_kwh = 0, 1, null) as lost_passes,
    if(total_kwh = 0, null, emissions_kg) as co2_kg,
    duration_s
from trackers
where total_kwh is not null
