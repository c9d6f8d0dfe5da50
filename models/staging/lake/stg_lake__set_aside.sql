-- One row per run that the other models do not see, with the path at which it was first found.
select
    record_id as run_id,
    arg_min(set_aside.file, set_aside.location) as file,
    min(set_aside.location) as location,
    min(fault) as fault
from {{ source('lake', 'set_aside') }} as set_aside
group by record_id
