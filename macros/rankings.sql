{# Says in words what work a group of runs did. Where that is unknown, only runs of the same place are compared. #}
{% macro comparison_group(format, task, workload, place, more) -%}
    concat_ws(
        '; ',
        {{ format }},
        {{ task }},
        coalesce({{ workload }}, 'unknown work'),
        {{ more }},
        case when {{ workload }} is null then 'in ' || {{ place }} end
    )
{%- endmacro %}

{# For each row of `rows`, the settings and labels that are not the same throughout its comparison_group. #}
{% macro differing_settings(rows) -%}
    select
        run_id,
        comparison_group,
        string_agg(setting.key || '=' || setting.value, ', ' order by setting.key) as differs_by
    from (
        select
            run_id,
            comparison_group,
            setting,
            case
                -- These only repeat the model or the hardware, unless they differ within one.
                when setting.key in ('model_file', 'model_type', 'device_name', 'filed_as')
                    then min(setting.value) over same_pair != max(setting.value) over same_pair
                else min(setting.value) over same_key != max(setting.value) over same_key
                    or count(*) over same_key < members
            end as varies
        from (
            select
                *,
                unnest(map_entries(json_merge_patch(settings, labels)::map(varchar, varchar))) as setting
            from (
                select
                    ranked.run_id,
                    ranked.comparison_group,
                    runs.model_key,
                    runs.hardware_key,
                    runs.settings,
                    runs.labels,
                    count(*) over (partition by ranked.comparison_group) as members
                from {{ rows }} as ranked
                inner join {{ ref('int_runs') }} as runs on ranked.run_id = runs.run_id
                qualify members > 1
            ) as members
        ) as settings
        window
            same_key as (partition by comparison_group, setting.key),
            same_pair as (partition by comparison_group, setting.key, model_key, hardware_key)
    ) as compared
    where varies
    group by run_id, comparison_group
{%- endmacro %}

{# What a reader of a ranking should know about a row: its run's findings, and whether its setup ran again in vain. #}
{% macro ranking_flags(candidates, runs, flags) -%}
    nullif(concat_ws(
        ', ',
        {{ flags }}.flags,
        case when {{ runs }}.has_later_failure then 'latest_run_failed' end,
        case when {{ candidates }}.has_later_unusable_run then 'latest_run_unusable' end
    ), '')
{%- endmacro %}

{# The one rate by which a row of int_throughput is judged, and the name of its column. #}
{% macro rate() -%}
    coalesce(tokens_per_s, samples_per_s, requests_per_s, tflops_per_device)
{%- endmacro %}

{% macro rate_name() -%}
    case
        {%- for name in ['tokens_per_s', 'samples_per_s', 'requests_per_s', 'tflops_per_device'] %}
        when {{ name }} is not null then '{{ name }}'
        {%- endfor %}
    end
{%- endmacro %}
