"""Chooses a format, and sends a query's rows to its writer."""

import itertools
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TextIO

from benchhouse.output.csv_rows import write_csv
from benchhouse.output.files import replacing, scratch_folder, text_output
from benchhouse.output.json_rows import nested, write_json
from benchhouse.output.markdown import write_markdown
from benchhouse.output.streams import has_reader
from benchhouse.output.table import write_table
from benchhouse.output.values import Rows
from benchhouse_ingest.errors import BenchhouseError, UsageError

if TYPE_CHECKING:
    import duckdb

OutputFormat = Literal["table", "csv", "json", "markdown", "parquet"]
_BY_SUFFIX: dict[str, OutputFormat] = {".csv": "csv", ".json": "json", ".md": "markdown", ".parquet": "parquet"}
_NEVER_A_TABLE = (".tsv", ".jsonl", ".xlsx", ".xls", ".html", ".gz", ".duckdb")


def chosen_format(given: OutputFormat | None, output: Path | None) -> OutputFormat:
    if output and output.is_dir():
        raise UsageError(f"--output names a folder. Give a file, such as {output / 'results.csv'}")
    if output and not given and output.suffix.lower() in _NEVER_A_TABLE:
        raise UsageError(f"{output.suffix} cannot be written. Use one of {', '.join(_BY_SUFFIX)}, or give --format")
    chosen = given or (output and _BY_SUFFIX.get(output.suffix.lower())) or "table"
    if chosen == "parquet" and output is None:
        raise UsageError("Parquet is not text, so it needs --output FILE")
    return chosen


def write_relation(relation: "duckdb.DuckDBPyRelation", output_format: OutputFormat, output: Path | None) -> None:
    if output_format == "parquet":
        assert output is not None
        _write_parquet(relation, output)
        return
    rows: Rows = relation.iter_rows()
    if output_format == "json":
        as_json = {index for index, kind in enumerate(relation.types) if str(kind) == "JSON"}
        rows = ([nested(v) if v and i in as_json else v for i, v in enumerate(row)] for row in rows)
    try:
        with text_output(output) as stream:
            write_rows(relation.columns, itertools.takewhile(lambda _: has_reader(stream), rows), output_format, stream)
    except (OverflowError, RecursionError) as error:
        raise BenchhouseError(
            f"a value is too large or too deeply nested for Python ({error}). Cast it to varchar"
        ) from error


def _write_parquet(relation: "duckdb.DuckDBPyRelation", output: Path) -> None:
    """By way of a file of our own, as DuckDB takes neither every name nor a pipe."""
    with scratch_folder() as folder:
        written = folder / "rows.parquet"
        relation.write_parquet(str(written), compression="zstd")
        with written.open("rb") as source, replacing(output) as draft, draft.open("ab") as stream:
            shutil.copyfileobj(source, stream)


def write_rows(columns: Sequence[str], rows: Rows, output_format: OutputFormat, stream: TextIO) -> None:
    writers: dict[str, Callable[[Sequence[str], Rows, TextIO], None]] = {
        "table": write_table,
        "csv": write_csv,
        "json": write_json,
        "markdown": write_markdown,
    }
    writers[output_format](columns, rows, stream)
