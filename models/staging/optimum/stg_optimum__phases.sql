-- One row per run and phase.
{{ config(meta={'by_run': true}) }}
with phases as (
    select
        *,
        -- The tool divides the work that it assumed by the energy, so multiplying gives that work back.
        nullif({{ whole('efficiency * total_kwh') }}, 0) as volume
    from {{ source('lake', 'optimum_phases') }}
),

reports as (
    select
        entry_id,
        list(phase) as phase_names,
        bool_or(phase = 'prefill' and total_kwh is not null)
        and not bool_or(phase in ('decode', 'generate') and total_kwh is not null) as lacks_decode,
        bool_or(phase = 'train') as is_training,
        bool_or(phase = 'train' and total_kwh is not null) as has_train_energy,
        bool_or(phase like 'preprocess%') as has_preprocess,
        bool_or(len(pass_total_kwh) > 0) as has_passes,
        coalesce(bool_or(gpu_kwh != 0), false) as has_gpu_energy,
        coalesce(bool_or(phase = 'prefill' and total_kwh = 0), false) as is_prefill_missing,
        max(volume) filter (where phase like 'preprocess%') as preprocess_volume,
        max(volume) filter (where phase in ('prefill', 'forward') and efficiency_unit = 'samples/kWh') as batch_volume,
        max(volume) filter (where phase = 'decode') as decode_volume,
        max(efficiency_unit) filter (where phase = 'prefill') as prefill_unit,
        max({{ whole('throughput * latency_mean_s') }}) filter (where phase = 'decode') as timed_decode_tokens,
        any_value(pass_gpu_kwh) filter (where phase = 'prefill') as prefill_gpu_kwh,
        any_value(pass_total_kwh) filter (where phase = 'prefill') as prefill_total_kwh
    from phases
    group by entry_id
),

runs as (
    select
        reports.*,
        configs.* exclude (entry_id, scenario),
        coalesce(configs.scenario, if(reports.has_preprocess, 'energy_star', null)) as scenario,
        coalesce(configs.scenario = 'energy_star', reports.has_preprocess) as is_energy_score,
        case
            when is_energy_score
                then coalesce(if(configs.num_samples > 0, configs.num_samples, null), reports.preprocess_volume)
            else coalesce(configs.batch_size, reports.batch_volume)
        end as queries,
        -- Only the 2024 branch keeps passes. Before it did, the tracker's file of whole generations marks it.
        is_energy_score and (
            reports.has_passes or coalesce(configs.is_generation_tracked and reports.prefill_unit = 'tokens/kWh', false)
        ) as is_2024_branch,
        -- Releases 0.2 to 0.4 leave prefill in decode, and divide a whole dataset's energy by one batch's tokens.
        coalesce(is_energy_score and not is_2024_branch and reports.prefill_unit = 'tokens/kWh', false)
            as is_early_release,
        coalesce(configs.min_new_tokens, 100) < coalesce(configs.max_new_tokens, 100) as may_stop_early,
        case
            when configs.scenario is not null then coalesce(configs.max_new_tokens, 100)
            when not is_early_release then {{ whole(ratio('reports.decode_volume', 'queries')) }} + 1
        end as new_tokens,
        -- Under torchrun, releases up to 0.4 divide the machine's energy by one process's tokens. Development
        -- builds share a version number across that change, so the count itself is asked.
        configs.batch_size::double * coalesce(configs.num_beams, 1) * (new_tokens - 1) as asked_decode_tokens,
        coalesce(
            configs.scenario = 'inference' and configs.processes > 1
            and round({{ ratio('asked_decode_tokens', 'reports.decode_volume') }}) = configs.processes,
            false
        ) as counts_one_process,
        -- Each node measures its own energy, and the batch is that of all.
        coalesce(configs.nodes > 1, false) as has_several_nodes
    from reports
    inner join {{ source('lake', 'optimum_runs') }} as configs on reports.entry_id = configs.entry_id
),

described as (
    select
        *,
        case when scenario is not null then concat_ws(
                    ', ',
                    scenario,
                    'dataset ' || dataset_name,
                    if(is_energy_score, queries || ' queries', null),
                    'sequence length ' || sequence_length,
                    case
                        when list_has_any(phase_names, ['decode', 'generate'])
                            then if(may_stop_early, 'up to ', '') || new_tokens || ' new tokens'
                    end,
                    nullif(num_beams, 1) || ' beams',
                    other_work
                )
        end as workload
    from runs
),

-- A decode pass is a whole generation less that pass's prefill, so the generation is rebuilt to see if it was lost.
passes as (
    select
        phases.entry_id,
        phases.phase,
        generate_subscripts(phases.pass_total_kwh, 1) as pass_number,
        unnest(phases.pass_gpu_kwh) as gpu_kwh,
        unnest(phases.pass_total_kwh) as total_kwh,
        unnest(if(phases.phase = 'decode', list_slice(reports.prefill_gpu_kwh, 1, len(phases.pass_total_kwh)), []))
            as prefill_gpu_kwh,
        unnest(if(phases.phase = 'decode', list_slice(reports.prefill_total_kwh, 1, len(phases.pass_total_kwh)), []))
            as prefill_total_kwh
    from phases
    inner join reports on phases.entry_id = reports.entry_id
),

judged_passes as (
    select
        *,
        gpu_kwh + coalesce(prefill_gpu_kwh, 0) as measured_gpu_kwh,
        total_kwh + coalesce(prefill_total_kwh, 0) as measured_total_kwh,
        coalesce(abs(measured_total_kwh) <= 1e-9 * abs(total_kwh) or not isfinite(measured_total_kwh), true) as is_lost,
        coalesce(prefill_total_kwh = 0, false) as is_prefill_lost
    from passes
),

repairs as (
    select
        entry_id,
        phase,
        count(*) as passes,
        count(*) filter (where is_lost) as lost_passes,
        bool_or(is_lost or is_prefill_lost) as needs_repair,
        {%- for part in ['gpu', 'total'] %}
            avg(measured_{{ part }}_kwh) filter (where not is_lost)
            - if(count(prefill_total_kwh) = 0, 0, avg(prefill_{{ part }}_kwh) filter (where not is_prefill_lost))
                as {{ part }}_kwh,
            list(if(is_lost or is_prefill_lost, null, {{ kwh_to_wh(part ~ '_kwh') }}) order by pass_number)
                as pass_{{ part }}_wh,
        {%- endfor %}
    from judged_passes
    group by entry_id, phase
),

named as (
    select
        phases.*,
        case
            when phases.phase = 'preprocess_dataset' and 'preprocess' not in reports.phase_names then 'preprocess'
            when phases.phase = 'load' and 'load_model' not in reports.phase_names then 'load_model'
            else phases.phase
        end as phase_name,
        coalesce(phases.latency_count, nullif(len(phases.latencies_s), 0)) as timed_count,
        -- An energy of exactly 0 is a measurement that was lost.
        coalesce(phases.total_kwh = 0, false) as is_lost
    from phases
    inner join reports on phases.entry_id = reports.entry_id
)

select
    named.entry_id,
    named.phase_name as phase,
    case
        when named.phase = 'prefill' and described.is_early_release then 'overlap'
        when named.phase_name in ('preprocess', 'prefill', 'decode', 'forward', 'call', 'train') then 'work'
        when named.phase = 'generate' and 'decode' not in described.phase_names then 'work'
        when named.phase in ('generate', 'per_token', 'per_step', 'overall') then 'overlap'
        else 'setup'
    end as phase_role,
    -- Training is timed in parts, but its energy is measured only as a whole.
    if(named.phase = 'overall' and not described.has_train_energy, 'work', phase_role) as energy_role,
    described.workload,
    if(described.is_energy_score, null, described.sequence_length) as sequence_length,
    if(list_has_any(described.phase_names, ['decode', 'generate']), described.new_tokens, null) as new_tokens,
    true as is_work_named_by_task,
    case
        when described.is_early_release then null
        when named.phase = 'prefill' and named.efficiency_unit = 'tokens/kWh'
            then {{ whole('named.volume::double * if(described.counts_one_process, described.processes, 1)') }}
        when named.phase != 'decode' or described.may_stop_early then null
        -- With nothing to subtract, decode's energy is that of the whole generation.
        when described.is_prefill_missing then null
        when described.counts_one_process then {{ whole('described.asked_decode_tokens') }}
        -- It multiplies a whole dataset's tokens by the batch size once more.
        when described.is_2024_branch
            then {{ whole(ratio('named.volume', 'coalesce(described.batch_size, 1)')) }}
        else coalesce(named.volume, described.timed_decode_tokens)
    end as tokens,
    if(described.counts_one_process, named.volume, null) as process_tokens,
    described.has_several_nodes,
    described.may_stop_early and named.phase = 'decode' as is_token_count_a_ceiling,

    coalesce(named.total_kwh, named.gpu_kwh, named.cpu_kwh) is not null as has_energy,
    described.lacks_decode,
    'components' as boundary,
    described.is_energy_score,
    coalesce(described.device in ('cuda', 'gpu', 'rocm'), false) or described.has_gpu_energy as uses_gpu,
    if(phase_role = 'setup', null, described.queries) as queries,
    if(named.is_lost, null, {{ kwh_to_wh('named.cpu_kwh') }}) as cpu_energy_wh,
    if(named.is_lost, null, {{ kwh_to_wh('named.ram_kwh') }}) as ram_energy_wh,
    if(named.is_lost or not described.has_gpu_energy, null, {{ kwh_to_wh('named.gpu_kwh') }}) as gpu_energy_wh,
    if(named.is_lost, null, {{ kwh_to_wh('named.total_kwh') }}) as total_energy_wh,
    total_energy_wh * {{ ratio('nullif(described.tracked_co2_kg, 0)', kwh_to_wh('described.tracked_kwh')) }} as co2_kg,
    nullif(named.efficiency, 0) as efficiency_per_kwh,
    named.efficiency_unit,
    repairs.passes,
    coalesce(repairs.lost_passes, if(named.is_lost, 1, null)) as lost_passes,
    coalesce(repairs.needs_repair, false) as is_repaired,
    if(described.has_gpu_energy, {{ kwh_to_wh('repairs.gpu_kwh') }}, null) as repaired_gpu_energy_wh,
    {{ kwh_to_wh('repairs.total_kwh') }} as repaired_total_energy_wh,

    coalesce(named.latency_mean_s, named.throughput) is not null as has_throughput,
    -- 0.6 calls the rate of `generate` samples/s, though it counts decode tokens.
    named.throughput_unit = 'tokens/s' or coalesce(
        named.phase = 'generate'
        and {{ whole('named.throughput * named.latency_mean_s') }} = described.timed_decode_tokens,
        false
    ) as counts_tokens,
    if(counts_tokens, nullif(named.throughput, 0), null) as tokens_per_s,
    -- In training, the tool divides the samples of all steps by the time of one, and knows of no other device.
    if(described.is_training and named.latency_mean_s > 0, nullif(named.throughput, 0), null) as all_steps_rate,
    coalesce(
        described.train_batch_size::double * coalesce(described.accumulation_steps, 1),
        {{ ratio('all_steps_rate * named.latency_mean_s', 'named.timed_count') }}
    ) * coalesce(described.replicas, 1) as step_samples,
    case
        when all_steps_rate is not null then step_samples / named.latency_mean_s
        when not counts_tokens then nullif(named.throughput, 0)
    end as samples_per_s,
    -- per_token counts earlier iterations again, so its values are no repeats.
    if(named.phase like 'per_%', null, named.timed_count) as repeats,
    if(repeats > 1, named.latency_stdev_s, null) as latency_stdev_s,
    coalesce(samples_per_s, named.throughput)
    * {{ ratio('if(repeats > 1, named.latency_stdev_s, null)', 'named.latency_mean_s') }} as rate_stdev,
    named.latency_mean_s,
    named.latency_p50_s,
    named.latency_p90_s,
    named.latency_p95_s,
    named.latency_p99_s,
    nullif(named.max_ram_mb, 0) * 1e6 as peak_ram_bytes,
    nullif(coalesce(named.max_process_vram_mb, named.max_reserved_mb), 0) * 1e6 as peak_device_memory_bytes,
    if(is_token_count_a_ceiling, 'its token count is only a ceiling', null) as unranked_reason,

    if(named.phase like 'first_%', len(named.latencies_s), 0) as warmups,
    if(named.phase like 'per_%', null, named.latencies_s) as latencies_s,
    if(described.has_gpu_energy, repairs.pass_gpu_wh, null) as pass_gpu_wh,
    repairs.pass_total_wh
from named
inner join described on named.entry_id = described.entry_id
left join repairs on named.entry_id = repairs.entry_id and named.phase = repairs.phase
