-- One row per test, which is a run with one phase.
{{ config(meta={'by_run': true, 'looks_up': ['lake.entries', 'lake.runs']}) }}
with tests as (
    select
        tests.*,
        entries.record_id,
        -- The smaller of the two is what the hardware is given at once.
        least(try_cast(runs.settings ->> 'n_batch' as bigint), try_cast(runs.settings ->> 'n_ubatch' as bigint))
            as prompt_chunk
    from {{ source('lake', 'llama_bench_tests') }} as tests
    inner join {{ source('lake', 'entries') }} as entries on tests.entry_id = entries.entry_id
    inner join {{ source('lake', 'runs') }} as runs on tests.entry_id = runs.entry_id
),

-- `-o csv -oe json` writes a test twice, and only JSON has its repeats.
repeated as (
    select
        record_id,
        max(samples_ts) as rates,
        max(samples_ns) as times_ns
    from tests
    where len(samples_ts) > 0
    group by record_id
)

select
    tests.entry_id,
    case when tests.n_gen = 0 then 'prefill' when tests.n_prompt = 0 then 'decode' else 'total' end as phase,
    concat_ws(
        ', ',
        nullif(tests.n_prompt, 0) || '-token prompt',
        nullif(tests.n_gen, 0) || ' new tokens',
        'at depth ' || nullif(tests.n_depth, 0)
    ) as workload,
    tests.n_prompt as prompt_tokens,
    tests.n_gen as new_tokens,
    tests.n_depth as depth,
    {{ whole('tests.n_prompt::double + tests.n_gen') }} as tokens,
    tests.avg_ts as tokens_per_s,  -- the mean of the repeats' rates
    len(repeated.rates) as repeats,
    -- One repeat is written with a spread of 0.
    if(repeats > 1, {{ finite('tests.stddev_ts') }}, {{ finite('nullif(tests.stddev_ts, 0)') }}) as rate_stdev,
    {{ to_seconds('tests.avg_ns', "'ns'") }} as latency_mean_s,
    -- The tool's own stddev_ns overflows on long tests.
    {{ to_seconds(list_stdev('repeated.times_ns'), "'ns'") }} as latency_stdev_s,
    coalesce(
        tests.model_size,
        {{ mib_to_bytes("tests.printed_size * if(tests.printed_size_unit = 'GiB', 1024, 1)") }}
    ) as model_size_bytes,
    tests.prompt_chunk,
    repeated.rates  -- the warm-up is not among them
from tests
left join repeated on tests.record_id = repeated.record_id
