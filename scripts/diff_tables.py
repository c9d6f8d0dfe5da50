"""Shows how the public tables differ from those of a commit: `python scripts/diff_tables.py COMMIT [SOURCE...]`.

Both sides build the same sources, by default the public samples beside the checkout. Exits 1 if anything differs.
"""

import math
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import duckdb

ROOT = Path(__file__).resolve().parents[1]
_ROWS_SHOWN = 3
Row = tuple[Any, ...]


class Table(NamedTuple):
    columns: dict[str, str]  # with their types
    rows: list[Row]


def read_tables(database: Path) -> dict[str, Table]:
    with duckdb.connect(database, read_only=True) as db:
        names = db.sql("select table_name from information_schema.tables where table_schema = 'main'").fetchall()
        return {name: _table(db.table(f'"{name}"')) for (name,) in names}


def _table(relation: duckdb.DuckDBPyRelation) -> Table:
    columns = dict(zip(relation.columns, map(str, relation.types), strict=True))
    return Table(columns, relation.fetchall())


def _lacking(rows: list[Row], others: list[Row]) -> list[Row]:
    """The rows with no equal among the others. The last digits of a sum depend on the order of its terms."""

    def split(row: Row) -> tuple[str, list[float]]:
        exact = [0.0 if isinstance(value, float) else value for value in row]
        return repr(exact), [value for value in row if isinstance(value, float)]

    waiting: dict[str, list[list[float]]] = defaultdict(list)
    for exact, numbers in map(split, others):
        waiting[exact].append(numbers)
    lacking = []
    for row in rows:
        exact, numbers = split(row)
        equal = next((own for own in waiting[exact] if all(map(_is_close, own, numbers))), None)
        if equal is None:
            lacking.append(row)
        else:
            waiting[exact].remove(equal)
    return lacking


def _is_close(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-12)


def differences(before: dict[str, Table], after: dict[str, Table]) -> Iterator[str]:
    for name in sorted(before.keys() | after.keys()):
        if name not in before or name not in after:
            yield f"{name}: {'new' if name in after else 'gone'}"
            continue
        old, new = before[name], after[name]
        if list(old.columns.items()) != list(new.columns.items()):
            changed = sorted(old.columns.items() ^ new.columns.items())
            yield f"{name}: the columns differ: {changed or 'in their order'}"
        for verb, rows in (("gone", _lacking(old.rows, new.rows)), ("new", _lacking(new.rows, old.rows))):
            if rows:
                yield "\n    ".join([f"{name}: {len(rows):,} rows are {verb}", *map(repr, rows[:_ROWS_SHOWN])])


def build(code: Path, sources: list[str], warehouse: Path) -> dict[str, Table]:
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [code, code / "ingest"]))}
    command = [sys.executable, "-P", "-m", "benchhouse", "build", *sources, "--warehouse", str(warehouse)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(done.stderr)
    return read_tables(warehouse / "benchhouse.duckdb")


def main(commit: str, *given: str) -> int:
    sources = list(given) or [str(ROOT.parent / "shared" / "samples")]
    with tempfile.TemporaryDirectory() as scratch:
        code = Path(scratch, "code")
        code.mkdir()
        archive = subprocess.run(["git", "archive", commit], cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
        subprocess.run(["tar", "-x"], cwd=code, input=archive, check=True)
        before = build(code, sources, Path(scratch, "before"))
        after = build(ROOT, sources, Path(scratch, "after"))
    found = list(differences(before, after))
    rows = sum(len(table.rows) for table in after.values())
    print("\n".join(found) or f"All {len(after)} tables are equal, with {rows:,} rows.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)
