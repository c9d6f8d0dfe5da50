{{ config(meta={'by_run': true}) }}
with phases as (
    select * from {{ ref('stg_optimum__phases') }}
)

select
    entry_id,
    'token_count_is_a_ceiling' as check_name,
    'info' as severity,
    'min_new_tokens is below max_new_tokens, and the tool assumes the maximum; so there is no figure per token'
        as message
from phases
where is_token_count_a_ceiling and (has_energy or has_throughput)

union all by name

select
    entry_id,
    'decode_includes_prefill' as check_name,
    'warning' as severity,
    'this release of the tool leaves prefill in decode, and its efficiency counts one batch only; '
    || 'so prefill is not added again, and there is no figure per token' as message
from phases
where has_energy and is_energy_score and phase = 'prefill' and phase_role = 'overlap'

union all by name

select
    entry_id,
    'work_miscounted' as check_name,
    'info' as severity,
    printf(
        'the tool divides the samples of all steps by the time of one. Reported %.5g, corrected %.5g samples/s',
        all_steps_rate, samples_per_s
    ) as message,
    all_steps_rate as reported_value,
    samples_per_s as corrected_value
from phases
where phase = 'train' and abs(all_steps_rate - samples_per_s) > 1e-6 * samples_per_s

union all by name

select
    entry_id,
    'work_miscounted' as check_name,
    'info' as severity,
    printf(
        'the tool sets the tokens of one process against the energy of all. Reported %d, corrected %d tokens',
        process_tokens, tokens
    ) as message,
    process_tokens as reported_value,
    tokens as corrected_value
from phases
where phase = 'decode' and process_tokens != tokens
