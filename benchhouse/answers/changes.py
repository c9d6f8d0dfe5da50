"""Shows what got worse or better."""

from collections import Counter

import duckdb

from benchhouse.answers.filters import Filters
from benchhouse.answers.left_out import filtered_note, unused_note
from benchhouse.answers.screen import LINES, Table, grouped, print_setups, settings_note
from benchhouse.answers.setup_names import rows_with_names
from benchhouse.output.display import Row, change_in_words
from benchhouse.output.wording import count_of, figure_in_words, plain

_TABLE = "mart_changes"
_HEADINGS = {"date": "date", "commit": "commit", "setup": "", "work": "work", "metric": "metric"}
_HEADINGS |= {"base_value": "before", "new_value": "after", "change": "change", "interval": "interval", "run_id": "run"}


def _passes(db: duckdb.DuckDBPyConnection, filters: Filters) -> str:
    return filters.condition(db, _TABLE, "concat_ws('; ', format, task, workload, phase, metric)")


def select(db: duckdb.DuckDBPyConnection, filters: Filters, everything: bool) -> duckdb.DuckDBPyRelation:
    return db.sql(f"""
        from {_TABLE} where {_passes(db, filters)} and ({everything} or verdict in ('regression', 'improvement'))
        order by
            list_position(['regression', 'improvement', 'inconclusive', 'unchanged'], verdict),
            started_at desc, abs(change_pct) desc, run_id, phase, metric
    """)


def print_answer(db: duckdb.DuckDBPyConnection, filters: Filters, everything: bool) -> list[str | None]:
    rows = [row | {"work": _work(row)} for row in rows_with_names(db, select(db, filters, everything))]
    verdicts = grouped(rows, "verdict")
    most_rows = None if everything or len(rows) <= LINES else LINES // 4 * 3 // len(verdicts)
    are_trimmed, cut = False, 0
    for changes in verdicts:
        table = Table(changes[0]["verdict"].capitalize(), changes[:most_rows], changes)
        cut += len(changes) - len(table.rows)
        size = f"{f'the latest {len(table.rows):,} of ' if len(table.rows) < len(changes) else ''}{len(changes):,}"
        are_trimmed |= print_setups(table, _figures, _HEADINGS, in_full=everything, size=size)
    more = f"Not shown: {count_of(cut, 'earlier change')}. Narrow the answer with --model or --where, or give --all."
    return [settings_note(are_trimmed), more if cut else None]


def _figures(row: Row) -> Row:
    date = row["started_at"] and row["started_at"].date()
    words = {"date": date, "commit": _commits(row), "metric": figure_in_words(row["metric"])}
    return row | change_in_words(row) | words


def _work(row: Row) -> str | None:
    return plain(": ".join(filter(None, [row["phase"] != "run" and row["phase"], row["workload"]]))) or None


def _commits(row: Row) -> str | None:
    """Both, as an older one may have run later. A build's number says more than its hash."""
    if row["commit_hash"] in (None, row["base_commit_hash"]):
        return None
    both = [commit for commit in (row["base_commit_hash"], row["commit_hash"]) if commit]
    names = [commit.rpartition(" ")[2].strip("()") if " " in commit else commit[:10] for commit in both]
    return " to ".join(names if len(set(names)) == len(names) else both)


def left_out_notes(db: duckdb.DuckDBPyConnection, filters: Filters, everything: bool) -> list[str | None]:
    passes = _passes(db, filters)
    counts = Counter(dict(db.sql(f"select verdict, count(*) from {_TABLE} where {passes} group by all").fetchall()))
    are_hidden = not everything and counts["unchanged"] + counts["inconclusive"]
    return [
        verdicts_in_words(counts) + "." + (" --all shows the last two kinds." if are_hidden else "")
        if counts
        else "No changes to show: it takes two good runs of one setup, in different sittings or at different commits.",
        filtered_note(db, _TABLE, passes, "comparison"),
        unused_note(db, filters),
    ]


def verdicts_in_words(counts: Counter[str]) -> str:
    found = ", ".join(count_of(counts[verdict], verdict) for verdict in ("regression", "improvement"))
    return f"{found}, {counts['unchanged']:,} unchanged, {counts['inconclusive']:,} inconclusive"
