-- The id of an undated run covers its numbers. Copies that agree to 1e-9 have one rows_hash.
with differing as (
    select
        record_id as run_id,
        min(named_path) filter (where not is_chosen) as example
    from {{ ref('int_entries') }}
    left join {{ ref('int_formats') }} using (format)
    where not is_left_behind and not is_failed and stamp is not null and id_covers_figures is not true
    group by record_id, ended_at  -- a copy of a log that grew since ends earlier
    having bool_or(is_chosen) and min(rows_hash) != max(rows_hash)
)

select
    run_id,
    'copies_differ' as check_name,
    'error' as severity,
    example || ' is the same run by its date and name, but holds other numbers; forget the wrong one' as message
from differing

union all

select
    named.record_id as run_id,
    'excluded_copy' as check_name,
    'info' as severity,
    min(entries.named_path) || ' is excluded, but a copy elsewhere keeps the run in; exclude it by its id' as message
from {{ ref('int_excluded_entries') }} as named
inner join {{ ref('int_entries') }} as entries on named.entry_id = entries.entry_id
anti join {{ ref('int_exclusions') }} as exclusions on named.record_id = exclusions.record_id
where not entries.is_quoted
group by named.record_id
