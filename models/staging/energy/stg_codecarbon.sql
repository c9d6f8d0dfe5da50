with trackers as (
    select * from {{ source('lake', 'codecarbon_runs') }}
),

runs as (
    select
        entry_id,
        format,
        {{ parent_folder('file') }} as folder,
        lower({{ base_name('file') }}) as file_name
    from {{ ref('int_runs') }}
    where format in ('codecarbon', 'optimum_benchmark')
)

select
    trackers.entry_id,
    'run' as phase,
    case
        -- A task is a part of its tracker's run.
        when trackers.task_name is not null and trackers.tracker_id in (
                select parents.tracker_id from trackers as parents
                where parents.task_name is null
            ) then 'overlap'
        -- optimum-benchmark measures with CodeCarbon, so its report holds this energy already.
        when runs.file_name like '%codecarbon.csv%' and runs.folder in (
                select reports.folder from runs as reports
                where reports.format = 'optimum_benchmark'
            ) then 'overlap'
        else 'work'
    end as phase_role,
    'components' as boundary,
    trackers.total_kwh is not null as has_energy,
    -- The tool writes 0 for a part that is absent or that it could not measure.
    {%- for part in ['cpu', 'gpu', 'ram', 'total'] %}
        {{ kwh_to_wh('nullif(trackers.' ~ part ~ '_kwh, 0)') }} as {{ part }}_energy_wh,
    {%- endfor %}
    if(trackers.total_kwh = 0, 1, null) as lost_passes,
    if(trackers.total_kwh = 0, null, trackers.emissions_kg) as co2_kg,
    trackers.duration_s
from trackers
inner join runs on trackers.entry_id = runs.entry_id
