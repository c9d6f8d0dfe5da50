-- One row per run with a power log: the mean of the readings in the timed window, times its length, as MLPerf has it.
{{ config(meta={'looks_up': ['stg_mlperf__results']}) }}
with readings as (
    select
        entry_id,
        window_s,
        -- The meter writes -1 or 0 while it has no reading.
        list_filter(list_zip(offsets_s, watts), lambda reading: reading[2] > 0 and reading[2] < 1e100) as valid
    from {{ source('lake', 'mlperf_power') }}
),

windows as (
    select
        entry_id,
        window_s,
        list_sort([0::double, window_s] || list_transform(valid, lambda reading: reading[1])) as edges_s,
        list_max(list_transform(list_zip(edges_s[:-2], edges_s[2:]), lambda pair: pair[2] - pair[1])) as longest_gap_s,
        list_avg(list_transform(valid, lambda reading: reading[2])) as mean_w,
        coalesce(mean_w is not null and longest_gap_s <= greatest(5, 0.02 * window_s), false) as is_covered
    from readings
)

select
    windows.entry_id,
    windows.is_covered,
    windows.longest_gap_s,
    windows.window_s as duration_s,
    'run' as phase,
    'wall' as boundary,
    results.workload,
    results.queries,
    {{ whole('results.tokens_per_s * windows.window_s') }} as tokens,
    if(windows.is_covered, {{ joules_to_wh('windows.mean_w * windows.window_s') }}, null) as total_energy_wh,
    {{ ratio('coalesce(tokens, results.sample_count) * ' ~ kwh_to_wh('1::double'), 'total_energy_wh') }}
        as efficiency_per_kwh,
    if(tokens is null, 'samples/kWh', 'tokens/kWh') as efficiency_unit
from windows
inner join {{ ref('stg_mlperf__results') }} as results on windows.entry_id = results.entry_id
