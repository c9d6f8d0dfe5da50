-- One row per run, with its labels applied and its place in its series.
{% set uuid = '[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}' %}
with scopes as (
    select * from {{ ref('dim_scopes') }}
),

headers as (
    select
        entries.record_id as run_id,
        entries.* exclude (record_id, is_chosen, is_failed, stamp, rows_hash, ingest_number, ended_at),
        runs.* exclude (model, hardware, task, config_name, entry_id),
        names.* exclude (record_id),
        regexp_extract(entries.file, '.*/results(?:_\d+)?/([^/]+)/', 1) as results_folder,
        regexp_extract(entries.file, '.*/({{ uuid }})/', 1) as uuid_folder
    from {{ ref('int_headers') }} as runs
    inner join {{ ref('int_entries') }} as entries on runs.entry_id = entries.entry_id and entries.is_chosen
    left join {{ ref('int_names') }} as names on entries.record_id = names.record_id
),

scoped as (
    select
        *,
        case
            when scope is not null then scope
            when results_folder in (select scopes.scope_id from scopes) then results_folder
            when uuid_folder in (select scopes.scope_id from scopes) then uuid_folder
            when uuid_folder = results_folder then nullif(uuid_folder, '')
        end as scope_id
    from headers
),

described as (
    select
        scoped.* exclude (scope, results_folder, uuid_folder, machine_folder) replace (
            replace(lower(scoped.task), '-', '_') as task,
            coalesce(scoped.hardware, machines.name) as hardware,
            coalesce(scoped.labels, '{}'::json) as labels,
            case
                -- The timings of a scope say nothing of the input that the scope pins.
                when scoped.format = 'scope_timings'
                    then json_merge_patch(
                            scoped.settings, json_object('data_size', scopes.data_size, 'dtype', scopes.dtype)
                        )
                else scoped.settings
            end as settings,
            if(machines.name is null, scoped.place, replace(scoped.place, scoped.scope_id, '<scope>')) as place,
            if(scoped.is_utc, 'UTC', zones.name) as timezone,
            try_cast(scoped.devices as integer) as devices,
            try_cast(scoped.micro_batches as integer) as micro_batches,
            try_cast(scoped.price_per_hour as double) as price_per_hour
        ),
        scopes.machine_id,
        scopes.commit_hash,
        scopes.created_at as scope_created_at,
        case
            when scoped.machine_folder is null then null
            when length(scoped.machine_folder) <= length(scoped.source) then {{ undated('scoped.source_name') }}
            else {{ undated("scoped.source_name || substr(scoped.machine_folder, length(scoped.source) + 1)") }}
        end as machine_place
    from scoped
    left join scopes on scoped.scope_id = scopes.scope_id
    left join {{ ref('dim_machines') }} as machines on scopes.machine_id = machines.machine_id
    left join pg_timezone_names() as zones on scoped.timezone = zones.name
),

-- Unknown never equals unknown: the place stands in for a missing model or hardware.
keyed as (
    select
        *,
        coalesce(model, '? ' || place) as model_key,
        coalesce(hardware, '? ' || coalesce(machine_place, place)) as hardware_key,
        timezone('UTC', timezone(timezone, started_at)) as started_at_utc,
        timezone('UTC', timezone(timezone, ended_at)) as ended_at_utc,
        coalesce(started_at_utc, started_at, scope_created_at) as ordered_at,
        case when started_at is null then {{ path_dates('named_path') }} end as path_dates,
        sha256(to_json(
            (format, model_key, hardware_key, task, config, devices, micro_batches, settings::varchar, labels::varchar)
        )) as setup
    from described
),

own_series as (
    select
        *,
        -- Undated rows of one file are separate setups, however alike.
        if(started_at is null, row_number() over (partition by setup, file order by position, run_id), 1) as namesake,
        left(if(namesake = 1, setup, sha256(setup || namesake)), 16) as own_series_id,
        status = 'failed' and settings::varchar = '{}' as is_bare_failure
    from keyed
),

-- A failed run with no settings joins the setup of the latest run beside it.
latest_beside as (
    select
        format,
        place,
        arg_max(own_series_id, (coalesce(ordered_at, '-infinity'), location, position)) as series_id
    from own_series
    where not is_bare_failure and place in (
            select failed.place from own_series as failed
            where failed.is_bare_failure
        )
    group by format, place
),

joined as (
    select
        own_series.* exclude (setup, namesake, own_series_id, is_bare_failure),
        coalesce(latest_beside.series_id, own_series.own_series_id) as series_id
    from own_series
    left join latest_beside
        on own_series.is_bare_failure
            and own_series.format = latest_beside.format
            and own_series.place = latest_beside.place
)

select
    * exclude (config, is_utc, scope_created_at),
    config as config_name,
    row_number() over in_order as series_position,
    lead(run_id) over in_order is null as is_latest,
    coalesce(bool_or(status != 'ok') over (in_order rows between 1 following and unbounded following), false)
        as has_later_failure
from joined
window in_order as (
    partition by series_id
    order by ordered_at nulls first, path_dates nulls first, sequence nulls first, location, position, run_id
)
