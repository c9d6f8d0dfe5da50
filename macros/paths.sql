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

{# Joins `items` to the `rules` whose `folder` is the item's `path` or lies above it. Comparing at the few depths
   that rules have keeps this a hash join. #}
{% macro covered_by(items, path, rules) -%}
    {{ items }}
    cross join (select distinct {{ path_depth('folder') }} as depth from {{ rules }}) as depths
    inner join {{ rules }}
        on {{ path_prefix(items ~ '.' ~ path, 'depths.depth') }} = {{ rules }}.folder
        and depths.depth = {{ path_depth(rules ~ '.folder') }}
{%- endmacro %}
