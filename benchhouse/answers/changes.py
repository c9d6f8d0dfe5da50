"""Shows what got worse or better."""

from collections import Counter

import duckdb

from benchhouse.answers.filters import Filters
from benchhouse.output.display import Row, change_in_words, in_short, print_row_groups, rows_of
from benchhouse.output.wording import count_of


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
    headings = {
        "date": "date",
        "commit": "new commit",
        "model": "model",
        "hardware": "hardware",
        "work": "work",
        "metric": "metric",
    }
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
