"""A change to the lake: new parts are drafted beside the old ones, and all become visible at once."""

import secrets
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from types import TracebackType
from typing import Self

import duckdb
import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from benchhouse_ingest.errors import BenchhouseError
from benchhouse_ingest.lake.ledger import LEDGER, Entry, Replaced, SeenFile
from benchhouse_ingest.lake.manifest import (
    SCRATCH,
    Manifest,
    Part,
    checksum,
    clear_leftovers,
    flush_to_disk,
    load_manifest,
    save_manifest,
    verify_parts,
)
from benchhouse_ingest.lake.schema import all_datasets
from benchhouse_ingest.lake.views import create_view, scan
from benchhouse_ingest.sql import sql_text

_ROW_GROUP_BYTES = 3 * 2**20
_PART_ROWS = 500_000  # bounds what one replaced run makes us write again
_SMALL_PARTS = 8  # this many parts under half of _PART_ROWS are merged


class _PartWriter:
    """Collects batches into row groups, and those into parts."""

    def __init__(self, folder: Path, drafts: list[Path]) -> None:
        self._folder = folder
        self._drafts = drafts
        self._waiting: list[pa.RecordBatch] = []
        self._waiting_bytes = 0
        self._writer: pq.ParquetWriter | None = None
        self._rows = 0

    def add(self, batch: pa.RecordBatch) -> None:
        self._waiting.append(batch)
        self._waiting_bytes += batch.get_total_buffer_size()
        if self._waiting_bytes >= _ROW_GROUP_BYTES:
            self._write_row_group()
            if self._rows >= _PART_ROWS:
                self.close()

    def _write_row_group(self) -> None:
        table = pa.Table.from_batches(self._waiting)
        self._waiting, self._waiting_bytes = [], 0
        if self._writer is None:
            self._drafts.append(_draft_path(self._folder))
            self._writer = pq.ParquetWriter(self._drafts[-1].open("wb"), table.schema, compression="zstd")
        self._writer.write_table(table)
        self._rows += table.num_rows

    def close(self) -> None:
        if self._waiting:
            self._write_row_group()
        if self._writer is not None:
            self._writer.close()
            self._writer.where.close()
        self._writer, self._rows = None, 0


def _draft_path(folder: Path) -> Path:
    return folder / f"part-{secrets.token_hex(8)}.parquet"


class Revision:
    """Use it as a context, with the warehouse locked. Without `commit`, the lake stays as it was.

    In `db`, `lake.<dataset>` shows the rows before the change and, after `seal`, `added.<dataset>` the new ones.
    At first only the ledger has such views; `show` makes others.
    """

    def __init__(self, lake: Path, manifest: Manifest) -> None:
        verify_parts(lake, manifest)
        self.manifest = manifest
        self.scratch = lake / SCRATCH
        self._lake = lake
        self._kept = {name: [lake / name / part.name for part in parts] for name, parts in manifest.parts.items()}
        self._added: dict[str, list[Path]] = defaultdict(list)
        self._writers: dict[str, _PartWriter] = {}
        self._datasets = all_datasets()
        if not manifest.parts:
            save_manifest(lake, load_manifest(lake))  # parts with no manifest would look like a damaged lake
        self.scratch.mkdir(exist_ok=True)
        self.db = duckdb.connect(
            config={"temp_directory": str(self.scratch / "spill"), "memory_limit": "1GB", "threads": 2}
        )
        self.db.execute("set enable_progress_bar = false; create schema lake; create schema added")
        self.show(*(row.dataset for row in LEDGER))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self.db.close()
        clear_leftovers(self._lake, load_manifest(self._lake))
        if isinstance(error, duckdb.InterruptException):
            raise KeyboardInterrupt from None
        if isinstance(error, duckdb.IOException | duckdb.OutOfMemoryException):
            raise BenchhouseError(f"the lake could not be written, and stays as it was: {error}") from error

    def count(self, query: str) -> int:
        return int(self.db.sql(f"select count(*) from ({query})").fetchall()[0][0])

    def add(self, dataset: str, batch: pa.RecordBatch) -> None:
        if dataset not in self._writers:
            self._writers[dataset] = _PartWriter(self.scratch, self._added[dataset])
        self._writers[dataset].add(batch)

    def seal(self) -> None:
        """End the calls of `add`."""
        for writer in self._writers.values():
            writer.close()
        for row in (SeenFile, Entry, Replaced):
            create_view(self.db, "added", row, self._added.get(row.dataset, []))

    def add_query(self, dataset: str, query: str) -> None:
        self._added[dataset].extend(self._write(query))

    def delete(self, dataset: str, column: str, values: str, *, from_added: bool = False) -> None:
        """Remove the rows whose `column` is among the query `values`, by writing their parts again."""
        parts = self._added if from_added else self._kept
        remaining = []
        for path in parts.get(dataset, []):
            rows = f"select * from {scan([path])}"
            if self.count(f"{rows} where {column} in ({values}) limit 1"):
                remaining.extend(self._write(f"{rows} where {column} not in ({values})"))
            else:
                remaining.append(path)
        parts[dataset] = remaining

    def update(self, dataset: str, key: str, changes: str, *, in_added: bool = False) -> None:
        """Set columns to those of the query `changes`, which has one row for each `key` that it names."""
        self.db.execute(f"create or replace table changes as {changes}")
        if not self.count("from changes"):
            return
        columns = [column for column in self.db.table("changes").columns if column != key]
        new = ", ".join(f"if(changes.{key} is null, part.{name}, changes.{name}) as {name}" for name in columns)
        parts = self._added if in_added else self._kept
        updated = []
        for path in parts.get(dataset, []):
            if self.count(f"from {scan([path])} semi join changes using ({key}) limit 1"):
                create_view(self.db, "main", self._datasets[dataset], [path])  # an older part lacks columns
                joined = f"main.{dataset} as part left join changes on part.{key} = changes.{key}"
                updated += self._write(f"select part.* replace ({new}) from {joined}")
            else:
                updated.append(path)
        parts[dataset] = updated
        self.show(dataset, added=in_added)

    def replace(self, dataset: str, query: str) -> None:
        """Put the rows of `query` in the place of all earlier ones."""
        self._kept[dataset] = self._write(query)
        self.show(dataset)

    def show(self, *datasets: str, added: bool = False) -> None:
        """Let `lake.<dataset>` show the earlier rows, or `added.<dataset>` the new, less those that were deleted."""
        schema, parts = ("added", self._added) if added else ("lake", self._kept)
        for name in datasets:
            create_view(self.db, schema, self._datasets[name], parts.get(name, []))

    def has(self, dataset: str, *, added: bool = False) -> bool:
        return bool((self._added if added else self._kept).get(dataset))

    def put(self, table: str, columns: dict[str, str], rows: Iterable[Sequence[object]]) -> None:
        """Make a table of rows that were worked out in Python. `columns` gives their types."""
        objects = msgspec.json.encode([dict(zip(columns, row, strict=True)) for row in rows]).decode()
        shape = sql_text(msgspec.json.encode([columns]).decode())
        self.db.execute(
            f"create or replace table {table} as select unnest(from_json(?, {shape}), max_depth := 2)", [objects]
        )

    def commit(self) -> None:
        self._added.pop(Replaced.dataset, None)
        known = {part.name: part for parts in self.manifest.parts.values() for part in parts}
        parts = {}
        for dataset in sorted(self._kept.keys() | self._added.keys()):
            paths = self._kept.get(dataset, []) + self._added.get(dataset, [])
            if paths:
                rows = {path: known[path.name].rows if path.name in known else _row_count(path) for path in paths}
                parts[dataset] = [known.get(path.name) or self._place(dataset, path) for path in self._merged(rows)]
        self.manifest.parts = parts
        save_manifest(self._lake, self.manifest)

    def _merged(self, rows: dict[Path, int]) -> list[Path]:
        small = [path for path, count in rows.items() if count < _PART_ROWS // 2]
        if len(small) < _SMALL_PARTS:
            return list(rows)
        return [path for path in rows if path not in small] + self._write(f"select * from {scan(small)}")

    def _place(self, dataset: str, draft: Path) -> Part:
        part = Part(draft.name, _row_count(draft), checksum(draft))
        flush_to_disk(draft)
        folder = self._lake / dataset
        folder.mkdir(exist_ok=True)
        draft.rename(folder / draft.name)
        flush_to_disk(folder)
        return part

    def _write(self, query: str) -> list[Path]:
        """The new part, or none if the query has no rows."""
        path = _draft_path(self.scratch)
        written = self.db.execute(f"copy ({query}) to {sql_text(path)} (format parquet, compression zstd)").fetchall()
        return [path] if written[0][0] else []


def _row_count(path: Path) -> int:
    with path.open("rb") as stream:
        return int(pq.read_metadata(stream).num_rows)
