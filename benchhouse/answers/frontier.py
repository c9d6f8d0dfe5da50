"""Shows the setups that nothing beats."""

from collections import Counter

import duckdb

from benchhouse.answers.filters import Filters
from benchhouse.output.display import Row, in_short, print_row_groups, rows_of
from benchhouse.output.terminal import say
from benchhouse.output.wording import count_of


def frontier(db: duckdb.DuckDBPyConnection, filters: Filters, everything: bool) -> duckdb.DuckDBPyRelation:
    return db.sql(f"""
        from mart_efficiency_frontier as setups
        where {filters.condition("setups", "comparison_group")} and ({everything} or (is_pareto and group_size > 1))
        order by group_size desc, comparison_group, is_pareto desc, speed desc, run_id
    """)


def print_frontier(relation: duckdb.DuckDBPyRelation) -> None:
    rows = rows_of(relation)
    if not rows:
        say("No frontier to show: it takes two setups that did the same work and measured their speed.")
    shown = Counter(row["comparison_group"] for row in rows)
    figures: dict[str, str] = {}
    table = [in_short(row) for row in rows]
    for column, name in ("speed", "speed_metric"), ("latency_s", "latency_metric"), ("energy_j", "energy_metric"):
        for row in table:
            if row[name]:
                figures[row[name]] = row[name]
                row[row[name]] = row[column]

    def title(row: Row) -> str:
        group, size = row["comparison_group"], row["group_size"]
        return f"{group} ({f'{shown[group]:,} of ' if shown[group] < size else ''}{count_of(size, 'setup')})"

    headings = {"model": "model", "hardware": "hardware", **figures, "cost_per_million_tokens": "cost/1M tokens"}
    headings |= {"differs_by": "differs by", "place": "found in", "flags": "flags", "dominated_by": "beaten by"}
    print_row_groups(table, title, headings)
