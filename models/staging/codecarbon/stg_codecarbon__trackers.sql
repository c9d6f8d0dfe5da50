-- One row per tracker's run, or per task of one.
with trackers as (
    select * from {{ source('lake', 'codecarbon_runs') }}
),

-- Copies of a file hold the same tasks.
own_tasks as (
    select distinct
        tracker_id,
        task_name,
        duration_s,
        total_kwh
    from trackers
    where task_name is not null
),

tasks as (
    select
        tracker_id,
        sum(duration_s order by duration_s) as tasks_s,
        sum(total_kwh order by total_kwh) as tasks_kwh
    from own_tasks
    group by tracker_id
),

-- start_task() sets a tracker's duration back to 0, but not its energy. So the time is sought elsewhere.
timed as (
    select
        trackers.*,
        tasks.tasks_s,
        coalesce(abs(tasks.tasks_kwh - trackers.total_kwh) <= 0.01 * trackers.total_kwh, false) as is_all_in_tasks,
        tasks.tasks_s is not null or coalesce(trackers.is_clock_restarted, false) as is_restarted,
        -- For a whole machine, the memory's energy is a fixed power times the time measured.
        trackers.ram_w * coalesce(trackers.pue, 1) as ram_with_pue_w,
        case when trackers.tracking_mode = 'machine' and trackers.task_name is null and trackers.ram_kwh > 0
                then {{ ratio(wh_to_joules(kwh_to_wh('trackers.ram_kwh')), 'ram_with_pue_w') }}
        end as ram_s
    from trackers
    left join tasks on trackers.tracker_id = tasks.tracker_id and trackers.task_name is null
),

covered as (
    select
        *,
        case
            when is_all_in_tasks then tasks_s
            -- Measures that overlap make the memory's time run ahead too, though by less.
            when is_restarted or ram_s > 1.5 * duration_s then ram_s
            else duration_s
        end as covered_s
    from timed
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
    duration_s as reported_duration_s,
    if(covered_s <= 1.01 * duration_s, duration_s, covered_s) as duration_s
from covered
where total_kwh is not null
