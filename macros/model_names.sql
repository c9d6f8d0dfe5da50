{# The words that name a quantization, in order of precedence. #}
{% macro quantization_words() -%}
    {{ caller([
        'awq', 'gptq', 'autoround',
        '(?:ud-)?[it]?q[1-8](?:_(?:[01]|k[slt]{0,2}|nl|xxs|xs|s|m|bn))?(?:_(?:xxl|xl|xs|[smlp]))?(?:_r[48]|_[48]_[48])?',
        'nvfp4', 'mxfp4(?:_moe)?', 'fp8', 'fp4', 'bf16', 'fp?16', 'int4', 'int8', '4-?bit', '8-?bit',
    ]) }}
{%- endmacro %}

{# Any word that says how a model is stored, not which it is. #}
{% macro packaging_word() -%}
    {%- call(words) quantization_words() -%}
        (?:{{ words | join('|') }}|gguf|hf|mlx|i1|imatrix|imat|dynamic|gemm|\d{5}-of-\d{5})
    {%- endcall -%}
{%- endmacro %}

{% macro quantization_in(text) -%}
    regexp_replace(regexp_replace(coalesce(
    {%- call(words) quantization_words() %}
        {%- for word in words %}
        nullif(regexp_extract({{ text }}, '(?:^|[-._])({{ word }})(?:$|[-._])', 1), ''){{ ',' if not loop.last }}
        {%- endfor %}
    {%- endcall %}
    ), '_moe$|-(bit)$', '\1'), '^f16$', 'fp16')
{%- endmacro %}

{# A size in parameters: 8b, 0.6b, 8x7b, 125m, e4b, or a13b for the active ones. #}
{% macro model_size() -%}
    (?:(?:\dx|[ae])?\d{1,4}(?:\.\d\d?)?b|\d_\d\d?b|\d{2,3}m)
{%- endmacro %}

{# From its family on, as much of a text as can belong to a model's name, and the character after it. #}
{% macro model_name_pattern() -%}
    {%- set gap, version, month_and_day = '[-_. ]', '[vrkm]?\\d(?:\\.\\d)?[nv]?', '-0[1-9][0-3]\\d' -%}
    {%- set kind = 'base|code|coder|math|vl|vision|omni|audio|embed|embedding|reranker|guard|distill|exp|terminus'
        ~ '|speciale|next|moe|oss|neox?|nemo|linear|dev|schnell|diffusion|tiny|nano|micro|mini|small|medium|large|x?xl'
        ~ '|lite|air|flash|turbo|plus|pro|super|ultra|scout|maverick|uncased|cased|multilingual|llm1|t5|r|h' -%}
    {%- set parent = '(?:llama|qwen|mistral|mixtral|nemotron|hermes|(?:un)?phi)(?:\\d(?:\\.\\d)?)?' -%}
    {#- After an underscore, `chat`, `base` or `v2` more likely tell of the run. -#}
    {%- set ending = gap ~ '(?:instruct|inst|it|thinking|qat|reap|abliterated|uncensored|heretic|quantized|bnb'
        ~ '|w\\da\\d\\d?|' ~ packaging_word() ~ ')|-(?:chat|base|pt|reasoning|vision|vl|preview|sft|dpo|1m'
        ~ '|\\d{1,3}k-instruct|v\\d(?:[._]\\d)?|2[3-9](?:0[1-9]|1[0-2]))' -%}
    {%- set sized = '(?:\\d\\d|' ~ gap ~ '?' ~ version ~ ')?'
        ~ '(?:' ~ gap ~ '(?:' ~ [kind, parent, version] | join('|') ~ ')|' ~ month_and_day ~ ')*'
        ~ gap ~ '?' ~ model_size() ~ '(?:' ~ ending ~ '|' ~ gap ~ '(?:a\\d\\d?(?:\\.\\d)?b|a\\d00m|16e|128e))*' -%}
    {%- set unsized = '(?:' ~ gap ~ '?(?:' ~ version ~ '|\\d{2,3}))?(?:-diffusion-\\d(?:[-.]\\d)?|'
        ~ gap ~ '(?:' ~ kind ~ ')|' ~ ending ~ '|' ~ month_and_day ~ '|-\\d\\.\\d)*' -%}
    ^[a-z]+?(?:{{ sized }})(?:$|[^a-z0-9])|^[a-z]+?(?:{{ unsized }})(?:$|[^a-z0-9])
{%- endmacro %}
