-- Releases before 0.1 divide energy by samples or tokens. It is multiplied back to one batch, where that is known.
{{ config(meta={'by_run': true, 'looks_up': ['lake.optimum_runs']}) }}
with phases as (
    select
        phases.*,
        configs.* exclude (entry_id),
        bool_or(phases.phase = 'generate') over (partition by phases.entry_id) as generates
    from {{ source('lake', 'optimum_early_phases') }} as phases
    inner join {{ source('lake', 'optimum_runs') }} as configs on phases.entry_id = configs.entry_id
)

select
    entry_id,
    if(phase = 'training', 'train', phase) as phase,
    case
        when phase = 'warmup' then 'setup'
        when phase in ('generate', 'training') or (phase = 'forward' and not generates) then 'work'
        else 'overlap'
    end as phase_role,
    case when scenario is not null then concat_ws(
                ', ',
                scenario || ' before 0.1',
                'sequence length ' || sequence_length,
                if(generates, coalesce(max_new_tokens, 100) || ' new tokens', null),
                nullif(num_beams, 1) || ' beams',
                other_work
            )
    end as workload,
    true as is_work_named_by_task,
    sequence_length,
    if(generates and scenario is not null, coalesce(max_new_tokens, 100), null) as new_tokens,

    coalesce(kwh_per_sample, kwh_per_token) is not null as has_energy,
    'components' as boundary,
    false as uses_gpu,  -- only the total is given
    if(kwh_per_token is null, coalesce(batch_size, 1), batch_size) as queries,
    {{ whole('batch_size::double * coalesce(min_new_tokens, 100)') }} as batch_tokens,
    if(phase = 'generate', coalesce(batch_tokens, if(kwh_per_token is null, null, 1)), null) as tokens,
    {{ kwh_to_wh('nullif(coalesce(kwh_per_token * tokens, kwh_per_sample * queries), 0)') }} as total_energy_wh,
    nullif(coalesce(co2_kg_per_token * tokens, co2_kg_per_sample * queries), 0) as co2_kg,

    coalesce(latency_s, samples_per_s, tokens_per_s) is not null as has_throughput,
    latency_s as latency_mean_s,
    samples_per_s,
    tokens_per_s,
    if(device = 'cpu', nullif(peak_memory_mb, 0) * 1e6, null) as peak_ram_bytes,
    if(device = 'cuda', nullif(peak_memory_mb, 0) * 1e6, null) as peak_device_memory_bytes
from phases
