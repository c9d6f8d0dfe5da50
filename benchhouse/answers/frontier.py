"""Shows the setups that nothing beats."""

import duckdb

from benchhouse.answers.filters import Filters
from benchhouse.answers.left_out import filtered_note, unranked_notes
from benchhouse.answers.screen import LINES, Table, choose, grouped, hidden_note, print_setups, settings_note
from benchhouse.answers.setup_names import rows_with_names
from benchhouse.output.display import Row
from benchhouse.output.terminal import say
from benchhouse.output.wording import count_of, figure_in_words, group_in_words

_TABLE = "mart_efficiency_frontier"
_MEASURES = {"speed": "speed_metric", "latency_s": "latency_metric", "energy_j": "energy_metric"}


def _passes(db: duckdb.DuckDBPyConnection, filters: Filters) -> str:
    return filters.condition(db, _TABLE, "comparison_group")


def select(db: duckdb.DuckDBPyConnection, filters: Filters, everything: bool) -> duckdb.DuckDBPyRelation:
    return db.sql(f"""
        from {_TABLE} where {_passes(db, filters)} and ({everything} or (is_pareto and group_size > 1))
        order by group_size desc, comparison_group, is_pareto desc, speed desc, run_id
    """)


def print_answer(db: duckdb.DuckDBPyConnection, filters: Filters, everything: bool) -> list[str | None]:
    tables = [
        Table(group_in_words(group[0]["comparison_group"]), worth, group)
        for group in grouped(rows_with_names(db, select(db, filters, True)), "comparison_group")
        if (worth := [row for row in group if everything or (row["is_pareto"] and row["group_size"] > 1)])
    ]
    if not tables and any(filters):
        say("No setup on a frontier passes these filters.")
    elif not tables:
        say("No frontier to show: it takes two setups that did the same work and measured their speed.")
    choice = choose(tables, None if everything else LINES)
    are_trimmed = [print_setups(table, _figures, _headings(table), in_full=everything) for table in choice.shown]
    return [settings_note(any(are_trimmed)), hidden_note(choice, "group")]


def _figures(row: Row) -> Row:
    return row | {row[name]: row[column] for column, name in _MEASURES.items() if row[name]}


def _headings(table: Table) -> dict[str, str]:
    figures = {row[name]: figure_in_words(row[name]) for name in _MEASURES.values() for row in table.rows if row[name]}
    rest = {"cost_per_million_tokens": "cost/1M tokens", "flags": "flags", "dominated_by": "beaten by"}
    return {"setup": ""} | figures | rest


def left_out_notes(db: duckdb.DuckDBPyConnection, filters: Filters, everything: bool) -> list[str | None]:
    passes = _passes(db, filters)
    ((beaten, lone),) = db.sql(
        f"select count(*) filter (not is_pareto), count(*) filter (group_size = 1) from {_TABLE} where {passes}"
    ).fetchall()
    parts = [f"{count_of(beaten, 'setup')} that another beats"] if beaten else []
    parts += [f"{count_of(lone, 'setup')} with no rival"] if lone else []
    return [
        f"Left out: {' and '.join(parts)}; --all shows them." if parts and not everything else None,
        filtered_note(db, _TABLE, passes, "result"),
        *unranked_notes(db, "throughput", filters),
    ]
