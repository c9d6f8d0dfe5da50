-- One row per profile: what is to be planned, and from which candidate stages.
{{ config(meta={'looks_up': ['int_runs']}) }}
with profiled as (
    select
        *,
        {{ spare_bytes() }} as spare_bytes
    from {{ ref('int_stages') }}
    where origin = 'profiled' and start_layer >= 0 and end_layer >= start_layer and submesh >= 0
),

stages as (
    select * from profiled
    union all by name
    select
        *,
        {{ stages_that_may_follow('spare_bytes', 'intermediate_memory_bytes') }} as max_n_succ_stages
    from {{ ref('int_joined_layers') }}
),

sized as (
    select
        stages.*,
        -- The file does not list its submeshes. The usual ones double in size.
        try_cast('[' || replace(trim(runs.labels ->> 'submesh_devices', '[] '), ';', ',') || ']' as integer[]) as sizes,
        case
            when (runs.labels ->> 'submesh_devices') is null then try_cast(pow(2, stages.submesh) as integer)
            when stages.submesh < len(sizes) and sizes[stages.submesh + 1] > 0 then sizes[stages.submesh + 1]
        end as devices,
        -- Inference keeps nothing between micro-batches: a stage fits, whatever follows it, or does not.
        coalesce(stages.max_n_succ_stages, case when spare_bytes >= 0 then 1048576 when spare_bytes < 0 then -1 end)
            as max_successors
    from stages
    inner join {{ ref('int_runs') }} as runs on stages.run_id = runs.run_id
),

profiles as (
    select
        run_id,
        max(end_layer) as last_layer,
        max(devices) as largest_submesh,
        count(devices) = count(*) as has_submesh_sizes,
        coalesce(bool_and(max_successors is not null) filter (where time_s >= 0), true) as is_memory_checked,
        list(
            (start_layer, end_layer, submesh, sharding_config, devices, time_s, coalesce(max_successors, 1048576))
            order by start_layer, end_layer, submesh, sharding_config
        ) filter (where time_s between 0 and 1e100)::struct(
            start_layer bigint,
            end_layer bigint,
            submesh bigint,
            sharding_config bigint,
            devices integer,
            time_s double,
            max_successors bigint
        )[] as candidates
    from sized
    group by run_id
)

select
    profiles.* exclude (largest_submesh),
    coalesce(runs.labelled_devices, profiles.largest_submesh) as devices,
    if(runs.micro_batches is null, list_transform(range(11), lambda power: 1 << power), [runs.micro_batches])
        as micro_batches
from profiles
inner join {{ ref('int_runs') }} as runs on profiles.run_id = runs.run_id
where runs.excluded_reason is null
