{% macro clock_pattern() -%}
    (?:[-_T /]\d\d?[-_:.]\d\d?[-_:.]\d\d?|[_T ][0-2]\d[-:][0-5]\d|[-_T]?[0-2]\d[0-5]\d(?:[0-5]\d)?)(?:\.\d+)?Z?
{%- endmacro %}

{# A date that starts with its year, and perhaps a time. 2048_1_8 is no date. #}
{% macro date_pattern() -%}
    {%- set year, month, day = '20[0-3]\\d', '(?:0[1-9]|1[0-2])', '(?:0[1-9]|[12]\\d|3[01])' -%}
    {%- set dates = [year ~ '[-_.]' ~ month ~ '[-_.]' ~ day, year ~ '-\\d\\d?-\\d\\d?', year ~ month ~ day] -%}
    (?:{{ dates | join("|") }})(?:{{ clock_pattern() }})?
{%- endmacro %}

{# Any other spelling of a date, as the second of three groups. 16_12_2000 is taken for three settings. #}
{% macro spelt_date_pattern() -%}
    {%- set year, month, day, gap = '20[1-3]\\d', '(?:0[1-9]|1[0-2])', '(?:0[1-9]|[12]\\d|3[01])', '[-_. ]' -%}
    {%- set name = '(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?'
        ~ '|(?:sep(?:tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?))' -%}
    {%- set dates = [
        day ~ gap ~ month ~ gap ~ year,
        month ~ gap ~ day ~ gap ~ year,
        '\\d\\d?' ~ gap ~ '?' ~ name ~ gap ~ '?' ~ year,
        name ~ gap ~ '?\\d\\d?,?' ~ gap ~ year,
        year ~ gap ~ '?' ~ name ~ gap ~ '?\\d\\d?',
        year ~ '/' ~ month ~ '/' ~ day,
    ] -%}
    (^|[^0-9A-Za-z])((?:{{ dates | join("|") }})(?:{{ clock_pattern() }})?)($|\D)
{%- endmacro %}

{# 01-02-2026-10-30-00 with a T before its time, so that no date is seen in 2026-10-30. #}
{% macro with_marked_time(path) -%}
    regexp_replace(
        {{ path }},
        '((?:^|[^0-9A-Za-z])\d\d[-_.]\d\d[-_.]20[1-3]\d)(?:[-_](\d\d[-_.]\d\d[-_.]\d\d(?:$|[^-_.\d]|.\D|.\w{3}))|_(\d\d-\d\d))',
        '\1T\2\3'
    )
{%- endmacro %}

{# The path less its dates and times, so that the runs of one setup are found in one place. #}
{% macro undated(path) -%}
    rtrim(regexp_replace(
        regexp_replace({{ with_marked_time(path) }}, '(^|\D){{ date_pattern() }}($|\D)', '\1\2', 'g'),
        '/(?:/|\.\w+$)+', '/', 'g'
    ), '/')
{%- endmacro %}

{# A list of numbers as one text of `width` digits, with at least two for each. #}
{% macro padded_digits(numbers, width) -%}
    rpad(array_to_string(
        list_transform({{ numbers }}, lambda digits: if(length(digits) = 1, '0' || digits, digits)), ''
    ), {{ width }}, '0')
{%- endmacro %}

{# The last date of a path that starts with its year, with its time. NULL if it has none. #}
{% macro path_time(path) -%}
    {%- set found = "regexp_extract_all(" ~ with_marked_time(path) ~ ", '(?:^|\\D)(" ~ date_pattern() ~ ")(?:$|\\D)', 1)[-1]" -%}
    try_strptime({{ padded_digits("regexp_extract_all(" ~ found ~ ", '\\d+')", 14) }}, '%Y%m%d%H%M%S')
{%- endmacro %}
