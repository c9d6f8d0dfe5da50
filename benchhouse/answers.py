"""Shows the frontier, the batch sweeps and the changes."""

from collections import Counter

import duckdb

from benchhouse.display import Row, change_in_words, in_short, print_row_groups, rows_of
from benchhouse.filters import Filters
from benchhouse.summary import count_of
from benchhouse.terminal import say

_NAMES = {"model": "model", "hardware": "hardware"}
_NOTES = {"differs_by": "differs by", "place": "found in", "flags": "flags"}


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

    others = {"cost_per_million_tokens": "cost/1M tokens", **_NOTES, "dominated_by": "beaten by"}
    print_row_groups(table, title, _NAMES | figures | others)


def sweeps(db: duckdb.DuckDBPyConnection, filters: Filters, everything: bool) -> duckdb.DuckDBPyRelation:
    return db.sql(f"""
        from mart_batch_scaling as points
        where {filters.condition("points", "concat_ws('; ', format, task, phase, differs_by)")}
            and ({everything} or recommended_batch_size is not null or pct_of_bandwidth_limit is not null)
        order by model, hardware, phase desc, differs_by, sweep_id, batch_size
    """)


def print_sweeps(relation: duckdb.DuckDBPyRelation) -> None:
    rows = rows_of(relation)
    if not rows:
        say("No sweep to show: it takes runs that differ only in their batch size.")
    titles: dict[str, str] = {}
    taken: Counter[str] = Counter()
    for row in rows:
        if row["sweep_id"] not in titles:
            name = f"{row['model'] or 'unknown model'}{' on ' + row['hardware'] if row['hardware'] else ''}"
            place = None if row["model"] and row["hardware"] else f"found in {row['place']}"
            title = "; ".join(filter(None, [name, row["format"], row["phase"], row["differs_by"], place]))
            taken[title] += 1
            titles[row["sweep_id"]] = title if taken[title] == 1 else f"{title} ({taken[title]})"
    table = [
        in_short(row)
        | {name: row[name] and round(row[name], 1) for name in ("pct_of_peak", "pct_of_bandwidth_limit")}
        | {row["batch_kind"]: row["batch_size"], "speedup": round(row["speedup"], 2)}
        | {"advice": "smallest within 95% of the peak" if row["is_recommended"] else None}
        for row in rows
    ]
    headings = {"prompt_chunk": "prompt chunk", "parallel_sequences": "parallel sequences", "tokens_per_s": "tokens/s"}
    headings |= {"speedup": "speed-up", "pct_of_peak": "% of peak", "pct_of_bandwidth_limit": "% of bandwidth limit"}
    print_row_groups(table, lambda row: titles[row["sweep_id"]], headings | {"advice": "advice", "flags": "flags"})


def changes(db: duckdb.DuckDBPyConnection, filters: Filters, everything: bool) -> duckdb.DuckDBPyRelation:
    return db.sql(f"""
        from mart_changes as changes
        where {_changes_condition(filters)} and ({everything} or verdict in ('regression', 'improvement'))
        order by
            list_position(['regression', 'improvement', 'inconclusive', 'unchanged'], verdict),
            started_at desc, abs(change_pct) desc, run_id, phase, metric
    """)


def _changes_condition(filters: Filters) -> str:
    return filters.condition("changes", "concat_ws('; ', format, task, workload, phase, metric)")


def print_changes(relation: duckdb.DuckDBPyRelation) -> None:
    table = [
        in_short(row)
        | change_in_words(row)
        | {
            "date": row["started_at"] and row["started_at"].date(),
            "commit": _new_commit(row),
            "work": _work(row),
        }
        for row in rows_of(relation)
    ]
    headings = {"date": "date", "commit": "new commit", **_NAMES, "work": "work", "metric": "metric"}
    headings |= {"base_value": "before", "new_value": "after", "change": "change", "interval": "interval"}
    print_row_groups(
        table, lambda row: row["verdict"].capitalize(), headings | {"differs_by": "setup", "run_id": "run"}
    )


def _work(row: Row) -> str | None:
    return row["workload"] if row["phase"] == "run" else ": ".join(filter(None, [row["phase"], row["workload"]]))


def _new_commit(row: Row) -> str | None:
    commit = row["commit_hash"]
    return None if commit in (None, row["base_commit_hash"]) else commit if " " in commit else commit[:10]


def changes_line(db: duckdb.DuckDBPyConnection, filters: Filters) -> str:
    query = f"select verdict, count(*) from mart_changes as changes where {_changes_condition(filters)} group by all"
    counts = Counter(dict(db.sql(query).fetchall()))
    if not counts:
        return "No changes to show: it takes two good runs of one setup."
    return f"{verdicts_in_words(counts)}."


def verdicts_in_words(counts: Counter[str]) -> str:
    found = ", ".join(count_of(counts[verdict], verdict) for verdict in ("regression", "improvement"))
    return f"{found}, {counts['unchanged']:,} unchanged, {counts['inconclusive']:,} inconclusive"
