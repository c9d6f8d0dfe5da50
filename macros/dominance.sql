{# For each row of `points` that another in its comparison_group beats, the run_id of one that does and that nothing
   beats in turn. A row beats another if none of its three `costs` is higher, and one is lower. No cost may be NULL.

   Comparing all pairs would be quadratic. Instead the distinct points are numbered by the first cost, so that only an
   earlier one can beat a later one. Two numbers first differ at one bit: for each bit, the points that agree above it
   are swept in order of the second cost, and those that have the bit look at the lowest third cost seen among those that
   lack it. That is n log n rows in all. #}
{% macro dominators(points, costs) -%}
    {%- set first, second, third = costs -%}
    with distinct_points as (
        select
            comparison_group,
            {{ costs | join(', ') }},
            min(run_id) as run_id
        from {{ points }}
        group by all
    ),

    numbered as materialized (
        select
            *,
            dense_rank() over (order by comparison_group) as group_number,
            count(*) over same_group as members,
            row_number() over (same_group order by {{ first }}, {{ second }}, {{ third }}) - 1 as by_first,
            row_number() over (same_group order by {{ second }}, {{ first }}, {{ third }}) as by_second,
            row_number() over (same_group order by {{ third }}, {{ first }}, {{ second }}) as by_third
        from distinct_points
        window same_group as (partition by comparison_group)
    ),

    bits as (
        select group_number, by_first, by_second, by_third, unnest(range(ceil(log2(members))::bigint)) as bit
        from numbered
    ),

    swept as (
        select
            group_number,
            by_third,
            min(if((by_first >> bit) & 1 = 0, by_third, null)) over (
                partition by group_number, bit, by_first >> (bit + 1) order by by_second rows unbounded preceding
            ) as lowest_third
        from bits
        qualify (by_first >> bit) & 1 = 1 and lowest_third < by_third
    ),

    -- Whatever beat the one with the lowest third cost would have a lower one still.
    beaten as (
        select
            group_number,
            by_third,
            min(lowest_third) as lowest_third
        from swept
        group by group_number, by_third
    )

    select
        {{ points }}.comparison_group,
        {{ points }}.run_id,
        winners.run_id as winner_run_id
    from {{ points }}
    inner join numbered as losers using (comparison_group, {{ costs | join(', ') }})
    inner join beaten on losers.group_number = beaten.group_number and losers.by_third = beaten.by_third
    inner join numbered as winners
        on beaten.group_number = winners.group_number and beaten.lowest_third = winners.by_third
{%- endmacro %}
