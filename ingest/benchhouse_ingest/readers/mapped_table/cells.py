"""The wanted cells of a CSV, TSV, JSON Lines or Parquet file, all as text."""

import io
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files import limits
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.json_text import json_objects
from benchhouse_ingest.parsing.tables import DELIMITERS, Table, column_key, has_columns, split_rows
from benchhouse_ingest.readers.mapped_table.mapping import not_among


class Cells(NamedTuple):
    rows: list[tuple[int, dict[str, str]]]  # the line, or the row's number where there are no lines
    decimal_marks: set[str]


def read_cells(file: RawFile, wanted: list[str]) -> Cells:
    if file.head.startswith(b"PAR1"):
        return _picked(list(_parquet_rows(file, wanted)), wanted)
    if _is_json(file):
        return _picked([(line, dict(_flattened(row))) for line, row in json_objects(file)], wanted)
    known = [column for column in wanted if has_columns(file, column)]
    table = Table(file, *known[:1]) if known else None
    _require(wanted, table.columns if table else _widest_row(file))
    assert table is not None
    return Cells([(row.line, {name: row.text(name) or "" for name in wanted}) for row in table.rows], table.marks)


def other_columns(file: RawFile, wanted: list[str]) -> list[str]:
    """Those of a file that has all the `wanted` ones. A name that stands twice is left out."""
    if file.head.startswith(b"PAR1"):
        import pyarrow.parquet as pq

        columns = [own.path for own in pq.ParquetFile(io.BytesIO(file.data)).schema if not own.max_repetition_level]
    elif _is_json(file):
        columns = list(dict.fromkeys(name for _, row in json_objects(file) for name, _ in _flattened(row)))
    else:
        columns = Table(file, wanted[0]).columns
    named = Counter(map(column_key, [*columns, *wanted]))
    return [column for column in columns if column_key(column) and named[column_key(column)] == 1]


def _is_json(file: RawFile) -> bool:
    return file.name.lower().endswith((".json", ".jsonl", ".ndjson")) or file.head.lstrip().startswith(b'{"')


def _widest_row(file: RawFile) -> list[str]:
    """The likeliest header, in a file that has none of the wanted columns."""
    start = "\n".join(file.head_text.splitlines()[:20])
    return max((cells for mark in DELIMITERS for _, cells in split_rows(start, mark)), key=len, default=[])


def _require(wanted: list[str], columns: list[str]) -> dict[str, str]:
    """For each wanted column, its spelling in the file."""
    spellings = {column_key(column): column for column in columns if column}
    for name in wanted:
        if column_key(name) not in spellings:
            raise not_among(name, "column of this file", spellings.values())
    return {name: name if name in columns else spellings[column_key(name)] for name in wanted}


def _picked(rows: list[tuple[int, dict[str, Any]]], wanted: list[str]) -> Cells:
    spelt = _require(wanted, list(dict.fromkeys(column for _, row in rows for column in row))) if rows else {}
    return Cells([(line, {name: _text(row.get(spelt[name])) for name in wanted}) for line, row in rows], {"."})


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value).strip()


def _flattened(row: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in row.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _parquet_rows(file: RawFile, wanted: list[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        parquet = pq.ParquetFile(io.BytesIO(file.data))
        columns = list(_require(wanted, [column.path for column in parquet.schema]).values())
        groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
        cells = parquet.metadata.num_rows * len(columns)
        if sum(group.total_byte_size for group in groups) > limits.FILE_BYTES or cells > limits.PICKLE_VALUES:
            raise ReadError("unpacked, it holds more than the limit for one file; split it")
        rows = parquet.read(list(dict.fromkeys(columns))).to_pylist()
    except (pa.ArrowException, OSError) as error:
        raise ReadError(f"not a whole Parquet file ({error})") from error
    return enumerate((dict(_flattened(row)) for row in rows), 1)
