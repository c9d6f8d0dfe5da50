{# A mean length in tokens, to two digits. Tokenizers and chat templates move the same prompts by a few tokens. #}
{% macro approximate_length(tokens, requests) -%}
    case when {{ tokens }} > 0 and {{ requests }} > 0 then
        {{ whole('round(' ~ tokens ~ ' / ' ~ requests ~ ', 1 - floor(log10(' ~ tokens ~ ' / ' ~ requests ~ '))::integer)') }}
    end
{%- endmacro %}
