-- One row per run that a label or its path puts in a scope.
{{ config(materialized='ephemeral') }}
{% set uuid = '[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}' %}
with known as (
    select scope_id from {{ ref('int_scopes') }}
),

folders as (
    select
        entries.record_id,
        names.scope,
        regexp_extract(entries.file, '.*/results(?:_\d+)?/([^/]+)/', 1) as results_folder,
        regexp_extract(entries.file, '.*/({{ uuid }})/', 1) as uuid_folder
    from {{ ref('int_entries') }} as entries
    left join {{ ref('int_names') }} as names on entries.record_id = names.record_id
    where entries.is_chosen
)

select
    record_id as run_id,
    case
        when scope is not null then scope
        when results_folder in (from known) then results_folder
        when uuid_folder in (from known) then uuid_folder
        when uuid_folder = results_folder then nullif(uuid_folder, '')
    end as scope_id
from folders
where scope_id is not null
