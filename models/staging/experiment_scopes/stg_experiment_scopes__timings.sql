-- One row per run: an operator, in one implementation, on one input.
select
    entry_id,
    operator,
    list_transform(times_s, lambda time_s: nullif(time_s, -1)) as times_s,  -- -1: the operator raised
    -- Only the first call on the first input starts a new process, and so includes compilation.
    if(input = 1, 1, 0) as warmups
from {{ source('lake', 'scope_timings') }}
