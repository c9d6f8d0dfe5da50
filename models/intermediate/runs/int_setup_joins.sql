-- One row per run that may lack settings, and joins the only setup that agrees with all that it states. A run may lack
-- any if it failed or an earlier release read it, and unknown ones that only a later version of its tool states.
with runs as (
    select
        setups.*,
        runs.status = 'failed' as is_failed,
        runs.has_all_settings,
        runs.always_kept,
        runs.model,
        runs.model_in_path,
        runs.hardware,
        runs.task,
        runs.tool_version,
        runs.ordered_at,
        if(runs.ordered_at is null, runs.file, null) as undated_file
    from {{ ref('int_run_setups') }} as setups
    inner join {{ ref('int_run_descriptions') }} as runs on setups.run_id = runs.run_id
    where not runs.is_work_unknown
),

mixed_families as (
    select family_id
    from runs
    group by family_id
    having bool_or(not is_failed and has_all_settings)
        and (bool_or(is_failed or not has_all_settings) or min(tool_version) != max(tool_version))
),

members as (
    select
        family_id,
        setup_id,
        is_failed,
        is_failed or not has_all_settings as is_partial,
        settings.default_settings,
        any_value({
            'variant_id': variant_id, 'model': model, 'model_in_path': model_in_path, 'hardware': hardware, 'task': task
        }) as names,
        any_value(map_entries(settings.setup_settings::map (varchar, varchar))) as stated,
        list_sort(any_value(json_keys(settings.setup_settings)) || json_keys(settings.default_settings)) as keys,
        any_value(settings.unknown_settings::varchar[]) as unknown_keys,
        any_value(always_kept) as always_kept,
        min(undated_file) as undated_file,
        min(ordered_at) as first_at,
        max(ordered_at) as last_at,
        list(distinct tool_version) as versions,
        list(runs.run_id) as run_ids
    from runs
    semi join mixed_families on runs.family_id = mixed_families.family_id
    inner join {{ ref('int_run_settings') }} as settings on runs.run_id = settings.run_id
    group by family_id, setup_id, is_failed, is_partial, settings.default_settings
),

-- Runs state few different sets of keys. Cutting each setup down to each set spares trying every pair of runs.
key_sets as (
    select distinct
        family_id,
        keys
    from members
),

offers as (
    select
        members.* exclude (keys, run_ids),
        key_sets.keys,
        [setting for setting in members.stated if setting.key in key_sets.keys] as common,
        [setting.key for setting in members.stated if setting.key not in key_sets.keys] as lacking
    from members
    inner join key_sets on members.family_id = key_sets.family_id
    where not members.is_partial
),

agreeing as (
    select
        own.setup_id,
        own.is_partial,
        own.run_ids,
        other.setup_id as other_id,
        other.last_at as other_last_at,
        own.is_failed and own.stated = [] and own.default_settings = '{}' as is_bare_failure,
        own.is_failed and own.setup_id = other.setup_id as is_settled,
        own.is_partial or (
            own.last_at < other.first_at
            and not list_has_any(own.versions, other.versions)
            and own.versions != [null]
            and list_has_all(other.unknown_keys, other.lacking)
        ) as may_join
    from members as own
    inner join offers as other
        on own.family_id = other.family_id and hash(own.keys, own.stated) = hash(other.keys, other.common)
    where own.stated = other.common
        and (own.is_partial or own.setup_id != other.setup_id)
        and case
            when not own.is_failed
                then own.names = other.names and (own.is_partial or other.lacking != [])
                    and [key for key in other.lacking if regexp_full_match(key, own.always_kept)] = []
            -- Beside undated results, a failure is that of a further test.
            when own.undated_file = other.undated_file then own.setup_id = other.setup_id
            else (own.names.model is null or own.names.model = other.names.model)
                and (own.names.model_in_path is null or own.names.model_in_path = other.names.model_in_path)
                and (own.names.hardware is null or own.names.hardware = other.names.hardware)
                and (own.names.task is null or own.names.task = other.names.task)
        end
),

-- Of a setup and the same under a later version, only the later counts.
superseded as (
    select setup_id from agreeing
    where not is_partial
    group by setup_id
    having bool_and(may_join)
),

chosen as (
    select
        run_ids,
        setup_id,
        is_partial,
        case
            when bool_or(is_settled) and not any_value(is_bare_failure) then null
            when min(other_id) = max(other_id) then min(other_id)
            -- A run that failed before it stated anything is a retry of the newest beside it.
            when any_value(is_bare_failure) then arg_max(other_id, (coalesce(other_last_at, '-infinity'), other_id))
            when is_partial and bool_or(other_id = setup_id) then left(md5(setup_id), 16)
        end as series_id
    from agreeing
    where other_id not in (from superseded)
    group by run_ids, setup_id, is_partial
    having bool_and(may_join) and series_id is not null
)

select
    unnest(run_ids) as run_id,
    series_id
from chosen
