select
    run_id,
    'token_count_is_a_ceiling' as check_name,
    'info' as severity,
    'min_new_tokens is below max_new_tokens, and the tool assumes the maximum; so there is no figure per token'
        as message
from (
    select run_id from {{ ref('int_energy') }}
    where is_token_count_a_ceiling
    union
    select run_id from {{ ref('int_throughput') }}
    where is_token_count_a_ceiling
) as ceilings

union all

select
    run_id,
    'decode_includes_prefill' as check_name,
    'warning' as severity,
    'this release of the tool leaves prefill in decode, and its efficiency counts one batch only; '
    || 'so prefill is not added again, and there is no figure per token' as message
from {{ ref('int_energy') }}
where is_energy_score and phase = 'prefill' and phase_role = 'overlap'
