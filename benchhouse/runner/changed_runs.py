"""Which runs a change concerns, so that a large table can be brought up to date for those alone.

A model marked `by_run` promises that its rows for a run depend only on that run's rows in its inputs, and on the inputs
that have no column for the run. Its SQL over the rows of some runs then gives exactly its rows for those runs.
"""

import functools
from collections.abc import Iterable

import duckdb

from benchhouse.runner.plan import Plan
from benchhouse_ingest.sql import sql_text

Runs = frozenset[str]
MOST_RUNS = 1000  # with more, a table is made whole
_BUILT = "benchhouse.internal.built_entries"
_KNOWN = "lake.known_entries"  # those of the lake now, and those of the last build
# Every reading of an entry writes all its rows anew, under a higher ingest_number.
_ENTRIES = "select entry_id, record_id, ingest_number, bytes_hash, rows_hash from lake.entries"


def note_entries(db: duckdb.DuckDBPyConnection) -> None:
    """Keep what the next build needs to tell which runs are new, changed or gone."""
    db.execute(f"create or replace table {_BUILT} as {_ENTRIES}")


class ChangedRuns:
    def __init__(self, db: duckdb.DuckDBPyConnection, plan: Plan) -> None:
        self._plan = plan
        db.execute(f"create table {_KNOWN} as select entry_id, record_id from (from {_BUILT} union all {_ENTRIES})")
        self.in_lake = self.between(db, _BUILT, f"({_ENTRIES})", "record_id")

    def between(self, db: duckdb.DuckDBPyConnection, old: str, new: str, column: str) -> Runs | None:
        """The runs whose rows differ between two tables, or None if they are many."""
        differing = f"""
            with sides as (select *, -1 as side_of_diff from {old} union all select *, 1 from {new}),
            rows as (select * exclude (side_of_diff) from sides group by all having sum(side_of_diff) != 0)
            select distinct {column} from rows
        """
        if column == "entry_id":
            differing = f"select distinct record_id from {_KNOWN} where entry_id in ({differing})"
        runs = frozenset(run for (run,) in db.execute(f"{differing} limit {MOST_RUNS + 1}").fetchall())
        return runs if len(runs) <= MOST_RUNS else None

    def conditions(self, db: duckdb.DuckDBPyConnection, runs: Runs) -> dict[str, str]:
        """For each column that can stand for a run, the SQL that picks the rows of these."""
        ids = ", ".join(map(sql_text, sorted(runs)))
        entries = db.execute(f"select distinct entry_id from {_KNOWN} where record_id in ({ids})").fetchall()
        entry_ids = ", ".join(str(entry_id) for (entry_id,) in entries) or "null"
        return {
            "run_id": f"run_id in ({ids})",
            "record_id": f"record_id in ({ids})",
            "entry_id": f"entry_id in ({entry_ids})",
        }

    def narrowed(self, code: str, inputs: Iterable[str], conditions: dict[str, str]) -> str:
        def narrow(code: str, name: str) -> str:
            relation, column = self._plan.relation(name), self._plan.run_column(name)
            return code.replace(relation, f"(from {relation} where {conditions[column]})") if column else code

        return functools.reduce(narrow, inputs, code)
