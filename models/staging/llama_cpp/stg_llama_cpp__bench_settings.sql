-- Only the tests whose settings need more than their own record says.
{{ config(meta={'looks_up': ['lake.entries', 'lake.runs']}) }}
with tests as (
    select
        tests.entry_id,
        entries.record_id,
        entries.file,
        entries.stamp,
        runs.settings::varchar as written,
        entries.stamp is not null and entries.is_copy as is_bare,
        entries.stamp is not null and not entries.is_copy and runs.has_all_settings as is_wrapped
    from {{ source('lake', 'llama_bench_tests') }} as tests
    inner join {{ source('lake', 'entries') }} as entries on tests.entry_id = entries.entry_id
    inner join {{ source('lake', 'runs') }} as runs on tests.entry_id = runs.entry_id
),

-- A script may save a dated test both bare and with keys of its own.
wrapped as (
    select
        record_id,
        max(written) as settings
    from tests
    where is_wrapped
    group by record_id
),

-- Their tests look alike where the script's keys differ. One that was not saved with those keys is of unknown setup.
mixed_files as (
    select tests.file
    from tests
    inner join wrapped on tests.record_id = wrapped.record_id
    where tests.is_bare
    group by tests.file, tests.written
    having min(wrapped.settings) != max(wrapped.settings)
),

completed as (
    select
        tests.entry_id,
        tests.written,
        case
            when not tests.is_bare then tests.written
            when wrapped.settings is not null then wrapped.settings
            when tests.file in (from mixed_files)
                then json_merge_patch(tests.written, json_object('unknown_setup', tests.stamp))::varchar
            else tests.written
        end as stated
    from tests
    left join wrapped on tests.record_id = wrapped.record_id
),

-- load_mode replaced use_mmap and use_direct_io. Its default was `mmap` at first, and `auto` by the time of lazy_mode.
renamed as (
    select
        stated,
        case
            when (stated ->> 'lm') is not null then json_object('load_mode', stated ->> 'lm')
            when (stated ->> 'load_mode') = 'mmap' and (stated ->> 'lazy_mode') is null
                then json_object('load_mode', 'auto', 'use_mmap', 1)
            when (stated ->> 'load_mode') is not null then null
            when (stated ->> 'use_direct_io') = '1' then json_object('load_mode', 'dio')
            when (stated ->> 'use_mmap') = '0' then json_object('load_mode', 'none')
        end as loading
    from (select distinct stated from completed)
)

select
    completed.entry_id,
    if(
        completed.stated = completed.written,
        renamed.loading,
        json_merge_patch(completed.stated, coalesce(renamed.loading, '{}'))
    ) as settings
from completed
inner join renamed on completed.stated = renamed.stated
where completed.stated != completed.written or renamed.loading is not null
