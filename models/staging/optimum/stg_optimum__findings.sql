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

union all

select
    entry_id,
    'decode_includes_prefill' as check_name,
    'warning' as severity,
    'this release of the tool leaves prefill in decode, and its efficiency counts one batch only; '
    || 'so prefill is not added again, and there is no figure per token' as message
from phases
where has_energy and is_energy_score and phase = 'prefill' and phase_role = 'overlap'
