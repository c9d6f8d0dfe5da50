"""Shows the lake to DuckDB."""

from collections.abc import Iterable
from pathlib import Path

import duckdb

from benchhouse_ingest.lake.schema import sql_columns
from benchhouse_ingest.reader import Row
from benchhouse_ingest.sql import sql_text


def scan(paths: Iterable[Path]) -> str:
    # DuckDB reads a bare path as a pattern, and folders named key=value as columns.
    files = ", ".join(f"{{filename: {sql_text(path)}}}" for path in paths)
    return f"read_parquet([{files}], union_by_name = true, hive_partitioning = false)"


def create_view(db: duckdb.DuckDBPyConnection, schema: str, row: type[Row], paths: list[Path]) -> None:
    """The view has every column, also where there is no part yet or the parts are older than a column."""
    columns = ", ".join(f'null::{kind} as "{name}"' for name, kind in sql_columns(row).items())
    stored = f"union all by name select * from {scan(paths)}" if paths else ""
    db.execute(f"create or replace view {schema}.{row.dataset} as select {columns} where false {stored}")
