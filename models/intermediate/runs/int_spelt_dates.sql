-- One row per record whose path has a date such as 20-12-2025 or Dec-20-2025. 09-01-2026 is read in the order that the
-- other dates of its source prove, and is no date if they prove neither or both.
with found as (
    select
        record_id,
        source,
        regexp_extract_all(named_path, '{{ spelt_date_pattern() }}', 2)[-1] as written,
        regexp_extract_all(written, '\d+|[A-Za-z]{3,}') as parts,
        array_to_string(parts[:3], '-') || ' ' || {{ padded_digits('parts[4:]', 6) }} as plain
    from {{ ref('int_entries') }}
    where is_chosen and regexp_matches(named_path, '{{ spelt_date_pattern() }}')
),

readings as (
    select
        record_id,
        source,
        try_strptime(plain, '%d-%m-%Y %H%M%S') as day_first,
        try_strptime(plain, '%m-%d-%Y %H%M%S') as month_first,
        bool_or(day_first is not null and month_first is null) over (partition by source) as has_day_first,
        bool_or(month_first is not null and day_first is null) over (partition by source) as has_month_first,
        try_strptime(plain, [
            '%Y-%m-%d %H%M%S', '%Y-%b-%d %H%M%S', '%Y-%B-%d %H%M%S', '%d-%b-%Y %H%M%S', '%d-%B-%Y %H%M%S',
            '%b-%d-%Y %H%M%S', '%B-%d-%Y %H%M%S'
        ]) as other_reading
    from found
)

select
    record_id,
    case
        when day_first is null and month_first is null then other_reading
        when coalesce(day_first = month_first, true) then coalesce(day_first, month_first)
        when has_day_first != has_month_first then if(has_day_first, day_first, month_first)
    end as dated_at
from readings
