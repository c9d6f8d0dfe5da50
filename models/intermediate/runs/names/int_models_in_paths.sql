-- The model that each part of a path names: a known family, and then only words that belong in such a name.
-- A part that names two, or whose name holds an unknown word, has a row of NULLs.
{{ config(materialized='ephemeral') }}
with families as (
    select * from {{ ref('stg_catalogue__model_families') }}
),

parts as (
    select distinct part from {{ ref('int_path_parts') }}
    where may_name_model
),

words as (
    select
        part,
        unnest(string_split_regex(lower(part), '[^a-z]+')) as family
    from parts
),

family_words as (
    select distinct * from words
    where family in (select family from families)
),

-- Each place where a family's name stands.
places as (
    select
        part,
        family,
        string_split(lower(part), family) as pieces,
        unnest(range(1, len(pieces))) as place
    from family_words
),

candidates as (
    select
        part,
        family,
        (length(array_to_string(pieces[:place], '')) + (place - 1) * length(family)) as start,
        left(part, start) as before,
        regexp_replace(
            regexp_extract(lower(substr(part, start + 1)), '{{ model_name_pattern() }}'), '[^a-z0-9]$', ''
        ) as name
    from places
    where not regexp_matches(before, '[A-Za-z]$') and not regexp_matches(pieces[place + 1], '^[a-z]')
        -- An owner or a program, as in Qwen_Qwen3-8B.
        and not regexp_matches(name, '^(?:[a-z]+_+|(?:llama|qwen)-+)(?:llama|qwen|mi[sx]tral|phi|hermes)')
),

names as (
    select distinct
        name,
        family
    from candidates
),

named as (
    select
        names.name,
        families.family,
        families.architectures,
        -- llama_3_1_8b and qwen3_1_7b can be told apart only by the versions that exist.
        regexp_extract(
            names.name,
            '^[a-z]+[-_]?(?:' || replace(replace(coalesce(families.versions, '$'), ' ', '|'), '.', '[-_.]?') || ')[-_]'
        ) as head,
        replace(regexp_replace(head, '(\d)[-_]?(\d)', '\1.\2'), '_', '-')
        || regexp_replace(substr(names.name, length(head) + 1), '^(\d)-(\db)', '\1.\2') as spelled
    from names
    inner join families on names.family = families.family
    where regexp_matches(names.name, '{{ model_size() }}(?:$|[-_. ])')
        or regexp_matches(substr(names.name, length(names.family) + 1), families.named_without_size)
),

-- DeepSeek-R1-Distill-Qwen-7B holds Qwen-7B, and is one name.
outermost as (
    select
        part,
        min(start) as start,
        arg_min(name, start) as name,
        arg_min(spelled, start) as spelled,
        arg_min(architectures, start) as architectures,
        max(start) as last_start
    from candidates
    inner join named using (name, family)
    group by part
),

judged as (
    select
        *,
        regexp_extract(
            left(part, start),
            '(?i)(?:(?:meta-llama|qwen|google|openai|mistralai|deepseek-ai|microsoft|zai-org)[-_]{1,2})?'
            || '(?:meta-|(?-i:NVIDIA-))?$'
        ) as owner,
        last_start < start + length(name)
        -- A fine-tuner's word, before the name or between it and its type, makes another model.
        and not regexp_matches(left(part, start - length(owner)), '[A-Z][a-z]+[\d.]*-(?:v?[\d.]+-)?$')
        and not regexp_matches(
            lower(substr(part, start + length(name) + 1)), '^(?:-[a-z][a-z0-9.]*)+[-.](?:i?q\d_|gguf|awq|gptq)'
        )
        and not regexp_matches(lower(substr(part, start + length(name) + 1)), '^.att') as is_sure  -- flash attention
    from outermost
)

select
    part,
    architectures,
    if(is_sure, spelled, null) as spelled,
    if(is_sure, substr(part, start - length(owner) + 1, length(owner || name)), null) as mention
from judged
