{# A variant is what a run's path says of it beyond its model, labels, settings and date. #}

{# The `path` less each of `names`, where it stands as whole words: in any case, and with any separators. #}
{% macro without_names(path, names) -%}
    {%- set found = "instr('-' || translate(lower(rest), '_./: ', '-----') || '-', '-' || name || '-')" -%}
    list_reduce(
        list_transform(list_filter({{ names }}, lambda name: name != ''), lambda name: translate(lower(name), '_./: ', '-----')),
        lambda rest, name: if({{ found }} > 0, left(rest, {{ found }} - 1) || substr(rest, {{ found }} + length(name)), rest),
        {{ path }}
    )
{%- endmacro %}

{# The `path` less the numbers that follow one of `words`. One with a unit, as in run_8gpu or run_4_nodes, counts no run. #}
{% macro without_counters(path, words) -%}
    {%- set word = '(?i)((?:^|[^a-z])(?:' ~ words | join('|') ~ '))' -%}
    {%- set things = '[cgnt]pus|cards|devices|nodes|cores|threads|users|clients|workers|layers|tokens|bits|watts' -%}
    {%- set glued = "regexp_replace(" ~ path ~ ", '" ~ word ~ "([-_= ]?\\d+)[-_ ](" ~ things ~ ")', '\\1\\2\\3', 'g')" -%}
    {%- set counter = "'" ~ word ~ "[-_= ]?\\d+($|[^.\\da-z]|\\.\\D)', '\\1\\2', 'g'" -%}
    {#- Twice, as two in a row share the character between them. -#}
    regexp_replace(regexp_replace({{ glued }}, {{ counter }}), {{ counter }})
{%- endmacro %}

{# What is left of a path once parts are cut out of it, with single separators. #}
{% macro tidy_path(path) -%}
    nullif(trim(regexp_replace({{ path }}, '[-_. =]*(/)[-_. =/]*|([-_. =])[-_. =]+', '\1\2', 'g'), '-_. =/'), '')
{%- endmacro %}

{# The words of a variant, each with the separator before it. A number stays with its word, as in rocm-7.2. #}
{% macro variant_parts(variant) -%}
    regexp_extract_all({{ variant }}, '[-_. =/]*[^-_. =/]+(?:[-_. =]\d[^-_. =/]*)*')
{%- endmacro %}

{% macro bare_word(part) -%}
    ltrim({{ part }}, '-_. =/')
{%- endmacro %}
