-- One row per run. A Server run's target rate is tuned to the most that the system sustains within the latency limits,
-- so the limits are the workload, and the rate is no offered load.
with results as (
    select
        *,
        -- Offline sends all samples at once, so its latencies are only places in a queue.
        scenario != 'Offline' and not has_query_intervals as has_latencies
    from {{ source('lake', 'mlperf_results') }}
)

select
    entry_id,
    if(tokens_per_s is null, 'run', 'output') as phase,
    -- Each benchmark has its own data set: a sample of one is not a sample of another.
    benchmark || ' benchmark, ' || named_scenario || ' scenario' || case
        when scenario != 'Server' then ''
        when ttft_mean_ns is null then concat(printf(', latency within %g ms', nullif(target_latency_ns, 0) / 1e6))
        else concat(
                printf(', time to first token within %g ms', nullif(target_ttft_ns, 0) / 1e6),
                printf(', time per token within %g ms', nullif(target_tpot_ns, 0) / 1e6)
            )
    end as workload,
    samples_per_s,
    tokens_per_s,
    1 as repeats,
    if(scenario = 'Offline', null, query_count) as requests,
    {%- for name in ['latency', 'ttft', 'tpot'] %}
        {%- for statistic in ['mean', 'p50', 'p90', 'p95', 'p99'] %}
            if(has_latencies, {{ to_seconds(name ~ '_' ~ statistic ~ '_ns', "'ns'") }}, null)
                as {{ name }}_{{ statistic }}_s,
        {%- endfor %}
    {%- endfor %}
    -- MLPerf's published energy is per query in the stream scenarios. Offline's one query holds every sample.
    if(scenario = 'Offline', generated_samples_per_query, query_count) as queries,
    {{ whole('query_count::double * generated_samples_per_query') }} as sample_count
from results
