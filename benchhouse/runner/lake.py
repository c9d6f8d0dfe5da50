"""The lake as the models see it, which is without the runs that are set aside."""

import hashlib
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import duckdb
import msgspec

from benchhouse.runner.outcome import SetAside
from benchhouse_ingest.lake.manifest import Manifest
from benchhouse_ingest.lake.schema import all_datasets, sql_columns
from benchhouse_ingest.lake.views import create_view
from benchhouse_ingest.sql import sql_text


class Contents(NamedTuple):
    rows: int
    version: str  # equal only for equal rows


class Lake(NamedTuple):
    folder: Path
    manifest: Manifest
    set_aside: Sequence[SetAside] = ()

    def contents(self) -> dict[str, Contents]:
        """For each source of the models, by its name in the plan."""
        hidden = [run.record_id for run in self.set_aside]
        found = {}
        for name in all_datasets():
            parts = self.manifest.parts.get(name, [])
            found[f"lake.{name}"] = Contents(sum(part.rows for part in parts), _version((parts, hidden)))
        return found | {
            f"lake.{name}": Contents(len(rows), _version(rows)) for name, (_, rows) in self._lists().items()
        }

    def attach(self, db: duckdb.DuckDBPyConnection) -> None:
        """Make the database `lake`, with every source."""
        self.start(db)
        self.show(db, self.contents())

    def start(self, db: duckdb.DuckDBPyConnection) -> None:
        """Make the database `lake`, which `show` then fills."""
        db.execute("detach database if exists lake; attach ':memory:' as lake")
        if self.set_aside:
            db.execute("create schema lake.stored")
            self._create_view(db, "lake.stored", "entries")
            db.execute(
                "create table lake.stored.hidden as select entry_id from lake.stored.entries where record_id in ?",
                [[run.record_id for run in self.set_aside]],
            )

    def show(self, db: duckdb.DuckDBPyConnection, sources: Collection[str]) -> None:
        for name in (source.removeprefix("lake.") for source in sources):
            if name not in all_datasets():
                db.execute(f"create table lake.{name} as {rows_query(*self._lists()[name])}")
            elif self.set_aside and "entry_id" in sql_columns(all_datasets()[name]):
                self._create_view(db, "lake.stored", name)
                db.execute(
                    f"create view lake.{name} as from lake.stored.{name} anti join lake.stored.hidden using (entry_id)"
                )
            else:
                self._create_view(db, "lake", name)

    def _create_view(self, db: duckdb.DuckDBPyConnection, schema: str, name: str) -> None:
        paths = [self.folder / name / part.name for part in self.manifest.parts.get(name, [])]
        create_view(db, schema, all_datasets()[name], paths)

    def _lists(self) -> dict[str, tuple[dict[str, str], list[tuple[object, ...]]]]:
        """The sources that are not Parquet: their columns and rows."""
        sources = self.manifest.sources
        return {
            "sources": (
                {"location": "varchar", "is_file": "boolean", "revision": "varchar"},
                [(source.location, source.is_file, source.revision) for source in sources],
            ),
            "source_labels": (
                {"location": "varchar", "label_key": "varchar", "label_value": "varchar", "ingest_number": "bigint"},
                [
                    (source.location, key, label.value, label.ingest_number)
                    for source in sources
                    for key, label in source.labels.items()
                ],
            ),
            "set_aside": (
                dict.fromkeys(SetAside.__struct_fields__, "varchar"),
                [msgspec.structs.astuple(run) for run in self.set_aside],
            ),
        }


def _version(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()[:16]


def rows_query(columns: dict[str, str], rows: Iterable[Sequence[object]]) -> str:
    """SQL that selects these rows. `columns` gives their types."""
    objects = msgspec.json.encode([dict(zip(columns, row, strict=True)) for row in rows]).decode()
    shape = sql_text(msgspec.json.encode([columns]).decode())
    return f"select unnest(from_json({sql_text(objects)}, {shape}), max_depth := 2)"
