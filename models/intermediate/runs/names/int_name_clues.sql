-- For each run, all that can tell its model and its device.
{{ config(materialized='ephemeral') }}
with runs as (
    select
        entries.record_id,
        entries.format,
        entries.named_path,
        headers.settings
    from {{ ref('int_headers') }} as headers
    inner join {{ ref('int_entries') }} as entries on headers.entry_id = entries.entry_id and entries.is_chosen
),

quantization_settings as (
    select
        unnest(string_split(coalesce(format, ''), ' ')) as format,
        setting
    from {{ ref('int_setting_roles') }}
    where stands_for = 'quantization'
),

quantization_keys as (
    select
        formats.format,
        list('/' || own.setting order by own.format desc, own.setting) as pointers
    from (select distinct format from runs) as formats
    inner join quantization_settings as own on own.format in (formats.format, '')
    group by formats.format
)

select
    runs.record_id,
    names.model,
    names.hardware,
    if(formats.measures_the_host, null, runs.named_path) as named_path,
    if(contains(runs.settings, '"model_type"'), runs.settings ->> 'model_type', null) as model_type,
    list_filter(
        list_transform(quantization_keys.pointers, lambda pointer: lower(runs.settings ->> pointer)),
        lambda stated: stated not in ('', 'none', 'null', 'auto', 'false', 'true', '0', '1')
    )[1] as quantization_setting,
    -- Only a quick sieve, so that most paths are never searched.
    coalesce(regexp_matches(lower(names.model), ' |model|:latest|^{{ packaging_word() }}'), true) as may_lack_model,
    {{ names_no_device('names.hardware') }} and not coalesce(regexp_matches(
        runs.settings, '[".](?:(?:device|backend)s?": ?"(?i:cpu|blas)"|devices": ?"none"|n_gpu_layers": ?"?0"?[,}])'
    ), false) as lacks_accelerator
from runs
left join {{ ref('int_names') }} as names on runs.record_id = names.record_id
left join {{ ref('int_formats') }} as formats on runs.format = formats.format
left join quantization_keys on runs.format = quantization_keys.format
