-- A run that completed no request has no lengths of its own to tell its setup by.
{{ config(meta={'looks_up': ['lake.runs']}) }}
{% set sizes = {
    'tensor': ['tp_size', 'tensor_parallel_size', 'tp'],
    'pipeline': ['pp_size', 'pipeline_parallel_size', 'pp'],
    'data': ['dp_size', 'data_parallel_size', 'dp'],
} %}
with runs as (
    select
        runs.entry_id,
        runs.model,
        runs.hardware,
        runs.settings,
        runs.has_all_settings,
        results.completed,
        lengths.about_input_len,
        lengths.about_output_len,
        {%- for name, keys in sizes.items() %}
            try_cast(coalesce(runs.settings ->> '{{ keys | join("', runs.settings ->> '") }}') as integer)::double
                as {{ name }}_size,
        {%- endfor %}
        -- Before attn_dp_size, a switch made SGLang's dp_size divide its tensor-parallel devices, and not repeat them.
        (runs.settings ->> 'enable_dp_attention') = 'true' as shares_devices,
        runs.has_all_settings is null and (runs.settings ->> 'backend') is not null as may_share_devices,
        regexp_matches(runs.settings, '"(\w*replicas|prefill_tp_size|\w+_context_parallel_size)":|"device":"cpu"')
        or (runs.settings ->> 'disaggregation_mode') != 'null' as has_other_workers
    from {{ source('lake', 'serving_results') }} as results
    inner join {{ ref('stg_vllm__serving_lengths') }} as lengths on results.entry_id = lengths.entry_id
    inner join {{ source('lake', 'runs') }} as runs on results.entry_id = runs.entry_id
),

-- Earlier releases kept a digest of the metadata. It parts their runs only where it is all that tells them apart.
digests as (
    select
        entry_id,
        settings ->> 'other_metadata' as digest
    from runs
    where has_all_settings is null
    qualify count(distinct coalesce(digest, '')) over (
        partition by model, hardware, json_merge_patch(settings, '{"other_metadata": null}')::varchar
    ) > 1
)

select
    runs.entry_id,
    runs.completed = 0 as borrows_settings,
    if(borrows_settings, null, json_object(
        'about_input_len', runs.about_input_len,
        'about_output_len', runs.about_output_len,
        'metadata_digest', digests.digest
    )) as settings,
    nullif(greatest(coalesce(try_cast(runs.settings ->> 'num_gpus' as integer), case
        when runs.has_other_workers or (runs.may_share_devices and runs.data_size > 1) then null
        else {{ whole(
            'runs.tensor_size * coalesce(runs.pipeline_size, 1) * if(runs.shares_devices, 1, coalesce(runs.data_size, 1))'
        ) }}
    end), 0), 0) as devices
from runs
left join digests on runs.entry_id = digests.entry_id
