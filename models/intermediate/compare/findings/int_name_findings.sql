-- One finding for a file, however many runs it holds.
with taken as (
    select
        entries.file,
        min(names.record_id) as run_id,
        min(names.base_model) filter (where names.model_in_path is not null) as model,
        min(coalesce(names.device_id, names.device_family)) filter (where names.device_in_path is not null) as device
    from {{ ref('int_resolved_names') }} as names
    inner join {{ ref('int_entries') }} as entries on names.record_id = entries.record_id and entries.is_chosen
    where names.model_in_path is not null or names.device_in_path is not null
    group by entries.file
)

select
    run_id,
    'name_from_path' as check_name,
    'info' as severity,
    'only its path names ' || concat_ws(' and ', 'the model ' || model, 'the device ' || device)
    || '; if that is wrong, correct it with the label '
    || concat_ws(' or ', if(model is null, null, 'model=...'), if(device is null, null, 'hardware=...')) as message
from taken
