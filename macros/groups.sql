{# Gives each distinct `pool` and `point` of `rows` its `first_point`. A group starts at the smallest point of a pool that
   no group holds yet, and holds all up to `reach`, which is SQL over that `point`. So there are no fixed edges. #}
{% macro group_starts(rows, reach) -%}
    with recursive points as (
        select distinct pool, point, {{ reach }} as reach from {{ rows }} where point is not null
    ),

    linked as (
        select
            points.*,
            beyond.point as next_start,
            -- After a gap a group starts, whatever came before. That keeps the recursion short.
            coalesce(lag(points.reach) over (partition by points.pool order by points.point) < points.point, true)
                as follows_gap
        from points
        asof left join points as beyond on points.pool = beyond.pool and points.reach < beyond.point
    ),

    starts as (
        select pool, point, next_start from linked where follows_gap
        union all
        select linked.pool, linked.point, linked.next_start
        from starts
        inner join linked on starts.pool = linked.pool and starts.next_start = linked.point
        where not linked.follows_gap
    )

    select points.pool, points.point, starts.point as first_point
    from points
    asof inner join starts on points.pool = starts.pool and points.point >= starts.point
{%- endmacro %}
