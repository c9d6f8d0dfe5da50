{% macro path_depth(path) -%}
    len(string_split(rtrim({{ path }}, '/'), '/'))
{%- endmacro %}

{% macro path_prefix(path, depth) -%}
    array_to_string(list_slice(string_split({{ path }}, '/'), 1, {{ depth }}), '/')
{%- endmacro %}

{% macro parent_folder(path) -%}
    regexp_replace({{ path }}, '/[^/]*$', '')
{%- endmacro %}

{% macro base_name(path) -%}
    regexp_extract({{ path }}, '[^/]*$')
{%- endmacro %}

{% macro relative_path(path, folder) -%}
    coalesce(nullif(substr({{ path }}, length({{ folder }}) + 2), ''), '.')
{%- endmacro %}

{# How many leading parts two paths share. #}
{% macro shared_depth(one, other) -%}
    (list_position(
        list_transform(
            list_zip(string_split({{ one }} || '/1', '/'), string_split({{ other }} || '/2', '/')),
            lambda parts: parts[1] is distinct from parts[2]
        ),
        true
    ) - 1)
{%- endmacro %}

{# A date that starts with its year, and perhaps a time. 09-01-2026 could be either month, and 2048_1_8 is no date. #}
{% macro date_pattern() -%}
    {%- set year, month, day = '20[0-3]\\d', '(?:0[1-9]|1[0-2])', '(?:0[1-9]|[12]\\d|3[01])' -%}
    {%- set dates = [year ~ '[-_.]' ~ month ~ '[-_.]' ~ day, year ~ '-\\d\\d?-\\d\\d?', year ~ month ~ day] -%}
    {%- set time = '(?:[-_T /]\\d\\d?[-_:.]\\d\\d?[-_:.]\\d\\d?|[-_T]?[0-2]\\d[0-5]\\d(?:[0-5]\\d)?)(?:\\.\\d+)?Z?' -%}
    (?:{{ dates | join("|") }})(?:{{ time }})?
{%- endmacro %}

{# The path less its dates and times, so that the runs of one setup are found in one place. #}
{% macro undated(path) -%}
    rtrim(regexp_replace(
        regexp_replace({{ path }}, '(^|\D){{ date_pattern() }}($|\D)', '\1\2', 'g'), '/(?:/|\.\w+$)+', '/', 'g'
    ), '/')
{%- endmacro %}

{# The last date of a path, with its time. NULL if it has none. #}
{% macro path_time(path) -%}
    try_strptime(rpad(array_to_string(
        list_transform(
            regexp_extract_all(regexp_extract_all({{ path }}, '(?:^|\D)({{ date_pattern() }})(?:$|\D)', 1)[-1], '\d+'),
            lambda digits: if(length(digits) = 1, '0' || digits, digits)
        ),
        ''
    ), 14, '0'), '%Y%m%d%H%M%S')
{%- endmacro %}

{# Joins `items` to the `rules` whose `folder` is the item's `path` or lies above it. Comparing at the few depths
   that rules have keeps this a hash join. #}
{% macro covered_by(items, path, rules) -%}
    {{ items }}
    cross join (select distinct {{ path_depth('folder') }} as depth from {{ rules }}) as depths
    inner join {{ rules }}
        on {{ path_prefix(items ~ '.' ~ path, 'depths.depth') }} = {{ rules }}.folder
        and depths.depth = {{ path_depth(rules ~ '.folder') }}
{%- endmacro %}
