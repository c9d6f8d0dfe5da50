{# For each run_id and comparison_group of `rows`, what tells it from the others: words of its variant, then settings and
   labels. Rows that a reader could still mistake for one another get their version, their file or their id. #}
{% macro differing_settings(rows, ignored=[]) -%}
    with members as materialized (
        select
            ranked.run_id,
            ranked.comparison_group,
            runs.format,
            runs.version,
            runs.source_path,
            runs.path_variant,
            runs.settings,
            json_merge_patch(
                runs.setup_settings,
                runs.setup_labels,
                json_object('config', runs.config_name, 'devices', runs.labelled_devices, 'micro_batches', runs.micro_batches),
                '{ {%- for name in ignored %}"{{ name }}": null{{ ", " if not loop.last }}{% endfor -%} }'
            )::map(varchar, varchar) as own,
            hash(ranked.comparison_group) as group_id,
            -- Rows of one model and device are the ones that only this can tell apart.
            hash(group_id, runs.model_in_path, runs.model, coalesce(runs.device_family, runs.hardware)) as pair_id,
            -- One backend may spell a device so that it is not known, so files of one folder are told apart too.
            hash(group_id, runs.model_in_path, runs.model, {{ parent_folder('runs.file') }}) as folder_id,
            lower(replace(runs.hardware, ' ', '')) as hardware_words,
            count(*) over (partition by folder_id) as folder_size,
            count(*) over (partition by group_id) as group_size,
            count(*) over (partition by pair_id) as pair_size
        from {{ rows }} as ranked
        inner join {{ ref('int_runs') }} as runs on ranked.run_id = runs.run_id
        qualify group_size > 1
    ),

    pair_settings as (
        select
            group_id,
            format,
            pair_id,
            key,
            any_value(group_size) as group_size,
            count(*) as stated,
            min(value) as least_value,
            max(value) as most_value,
            least_value != most_value or stated < any_value(pair_size) as varies
        from (select *, unnest(map_entries(own), recursive := true) from members)
        group by group_id, format, pair_id, key
    ),

    telling_keys as (
        select
            group_id,
            list_sort(list({'key': key, 'default_value': default_value, 'only_in': only_in})) as keys
        from (
            select
                pair_settings.group_id,
                pair_settings.key,
                split_part(any_value(kinds.default_value), '|', 1) as default_value,
                -- These only repeat the model or the hardware, unless they differ within one.
                if(any_value(kinds.stands_for) in ('model', 'hardware'), list(pair_id) filter (where varies), null) as only_in
            from pair_settings
            left join {{ ref('int_setting_kinds') }} as kinds
                on pair_settings.format = kinds.format and pair_settings.key = kinds.setting
            group by pair_settings.group_id, pair_settings.key
            having bool_or(varies) or (
                (min(least_value) != max(most_value) or sum(stated) < any_value(group_size))
                and any_value(kinds.role) is distinct from 'machine'
                and not coalesce(any_value(kinds.stands_for) in ('model', 'hardware'), false)
            )
        )
        group by group_id
    ),

    words as (
        select
            *,
            {{ bare_word('part') }} as word,
            count(*) filter (where contains(part, '/')) over (partition by run_id, group_id order by position) as level,
            row_number() over (partition by run_id, group_id, word order by position) as occurrence
        from (
            select *, unnest(parts) as part, generate_subscripts(parts, 1) as position
            from (
                select
                    run_id, group_id, pair_id, pair_size, folder_id, folder_size, hardware_words,
                    {{ variant_parts('path_variant') }} as parts
                from members
            )
        )
    ),

    -- A word that tells some rows of the group apart is shown on all that have it.
    telling_words as (
        select
            *,
            bool_or(is_telling) over (partition by group_id, word, occurrence) as is_shown
        from (
            select
                *,
                count(*) over (partition by pair_id, word, occurrence) < pair_size or (
                    count(*) over (partition by folder_id, word, occurrence) < folder_size
                    and not contains(coalesce(hardware_words, ''), lower(word))
                ) as is_telling
            from words
        )
    ),

    -- Of each folder or file name, all from its first such word to its last. A word counts in the last name that has it.
    levels as (
        select
            run_id,
            group_id,
            level,
            list_slice(
                list(part order by position),
                min(position) filter (where is_kept) - min(position) + 1,
                max(position) filter (where is_kept) - min(position) + 1
            ) as parts
        from (
            select *, is_shown and level = max(level) filter (where is_shown) over (partition by run_id, group_id, word) as is_kept
            from telling_words
        )
        group by run_id, group_id, level
        having bool_or(is_kept)
    ),

    variant_words as (
        select
            run_id,
            group_id,
            string_agg({{ bare_word("array_to_string(parts, '')") }}, '/' order by level) as words
        from levels
        group by run_id, group_id
    ),

    worded as (
        select
            members.run_id,
            members.comparison_group,
            members.pair_id,
            members.pair_size,
            members.version,
            {{ base_name('members.source_path') }} as file_name,
            nullif(concat_ws(', ', variant_words.words, nullif(array_to_string([
                setting.key || '=' || coalesce(
                    json_extract_string(members.settings, '/' || setting.key), members.own[setting.key], setting.default_value
                )
                for setting in telling_keys.keys if coalesce(members.pair_id in setting.only_in, true)
            ], ', '), '')), '') as told
        from members
        left join telling_keys on members.group_id = telling_keys.group_id
        left join variant_words on members.run_id = variant_words.run_id and members.group_id = variant_words.group_id
    )

    select
        run_id,
        comparison_group,
        nullif(concat_ws(', ', told, case
            when count(*) over alike = 1 then if(told is null and pair_size > 1, file_name, null)
            when count(distinct version) over alike = count(*) over alike then version
            when count(distinct file_name) over alike = count(*) over alike then file_name
            else 'run ' || left(run_id, 8)
        end), '') as differs_by
    from worded
    window alike as (partition by pair_id, told)
{%- endmacro %}
