"""Shows the lake to DuckDB."""

import glob
from collections.abc import Iterable
from pathlib import Path

import duckdb
import msgspec

from benchhouse_ingest.lake.manifest import Manifest
from benchhouse_ingest.lake.schema import all_datasets, sql_columns
from benchhouse_ingest.records import Row


def sql_text(value: object) -> str:
    return "'" + str(value).replace("'", "''") + "'"


def scan(paths: Iterable[Path]) -> str:
    # DuckDB reads every path as a pattern, and folders named key=value as columns.
    files = ", ".join(sql_text(glob.escape(str(path))) for path in paths)
    return f"read_parquet([{files}], union_by_name = true, hive_partitioning = false)"


def create_view(db: duckdb.DuckDBPyConnection, schema: str, row: type[Row], paths: list[Path]) -> None:
    """The view has every column, also where there is no part yet or the parts are older than a column."""
    columns = ", ".join(f'null::{kind} as "{name}"' for name, kind in sql_columns(row).items())
    stored = f"union all by name select * from {scan(paths)}" if paths else ""
    db.execute(f"create or replace view {schema}.{row.dataset} as select {columns} where false {stored}")


def attach_lake(db: duckdb.DuckDBPyConnection, lake: Path, manifest: Manifest) -> None:
    """Make the database `lake`: a view for each dataset, and the tables `sources` and `source_labels`."""
    db.execute("attach if not exists ':memory:' as lake")
    for name, row in all_datasets().items():
        create_view(db, "lake", row, [lake / name / part.name for part in manifest.parts.get(name, [])])
    sources = [(source.location, source.is_file, source.revision) for source in manifest.sources]
    _create_table(db, "sources", {"location": "varchar", "is_file": "boolean", "revision": "varchar"}, sources)
    labels = [
        (source.location, key, label.value, label.ingest_number)
        for source in manifest.sources
        for key, label in source.labels.items()
    ]
    columns = {"location": "varchar", "label_key": "varchar", "label_value": "varchar", "ingest_number": "bigint"}
    _create_table(db, "source_labels", columns, labels)


def _create_table(
    db: duckdb.DuckDBPyConnection, name: str, columns: dict[str, str], rows: Iterable[tuple[object, ...]]
) -> None:
    objects = msgspec.json.encode([dict(zip(columns, row, strict=True)) for row in rows]).decode()
    shape = sql_text(msgspec.json.encode([columns]).decode())
    db.execute(
        f"create or replace table lake.{name} as select unnest(from_json({sql_text(objects)}, {shape}), max_depth := 2)"
    )
