"""Writes rows as a table, CSV, JSON, Markdown or Parquet."""

import csv
import itertools
import json
import math
import re
import secrets
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from benchhouse.options import OutputFormat
from benchhouse.terminal import printable, say, warn
from benchhouse_ingest.errors import UsageError

if TYPE_CHECKING:
    import duckdb

Rows = Iterable[Sequence[Any]]
_BY_SUFFIX: dict[str, OutputFormat] = {".csv": "csv", ".json": "json", ".md": "markdown", ".parquet": "parquet"}
_TERMINAL_ROWS = 1000
_FORMULA_START = ("=", "+", "-", "@", "\t", "\r")


def chosen_format(given: OutputFormat | None, output: Path | None) -> OutputFormat:
    chosen = given or (output and _BY_SUFFIX.get(output.suffix.lower())) or "table"
    if chosen == "parquet" and output is None:
        raise UsageError("Parquet is not text, so it needs --output FILE")
    return chosen


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write in the place of `path`, which it replaces only once it is whole."""
    if path.exists() and not path.is_file():  # such as /dev/stdout
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_relation(relation: "duckdb.DuckDBPyRelation", output_format: OutputFormat, output: Path | None) -> None:
    if output_format == "parquet":
        assert output is not None
        with replacing(output) as draft:
            relation.write_parquet(str(draft), compression="zstd")
        return
    rows: Rows = relation.iter_rows()
    if output_format == "json":
        nested = {index for index, kind in enumerate(relation.types) if str(kind) == "JSON"}
        rows = ([json.loads(v) if v and i in nested else v for i, v in enumerate(row)] for row in rows)
    if output is None:
        write_rows(relation.columns, rows, output_format, sys.stdout)
    else:
        with replacing(output) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
            write_rows(relation.columns, rows, output_format, stream)


def write_rows(columns: Sequence[str], rows: Rows, output_format: OutputFormat, stream: TextIO) -> None:
    writers: dict[str, Callable[[Sequence[str], Rows, TextIO], None]] = {
        "table": write_table,
        "csv": _write_csv,
        "json": _write_json,
        "markdown": write_markdown,
    }
    writers[output_format](columns, rows, stream)


def for_people(value: Any, null: str = "") -> str:
    if value is None:
        return null
    if isinstance(value, float):
        return f"{value:.0f}" if 1e6 <= abs(value) < 1e15 else f"{value:.6g}"
    return printable(_as_text(value))


def _as_text(value: Any) -> str:
    if isinstance(value, list | tuple | dict | bool):
        return json.dumps(_for_json(value), ensure_ascii=False)
    return str(value)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def write_table(columns: Sequence[str], rows: Rows, stream: TextIO, null: str = "NULL") -> None:
    """Aligned text. Numbers are never cut or folded, and text is folded only to fit a terminal."""
    from rich.cells import cell_len

    is_terminal = stream.isatty()
    shown = list(itertools.islice(rows, _TERMINAL_ROWS + 1 if is_terminal else None))
    if is_terminal and len(shown) > _TERMINAL_ROWS:
        shown.pop()
        warn(f"Only the first {_TERMINAL_ROWS:,} rows are shown. For all, use --output or a pipe.")
    numeric = [any(_is_number(row[index]) for row in shown) for index in range(len(columns))]
    cells = [
        [" ".join(for_people(value, null).splitlines()).expandtabs(1) for value in row] for row in [columns, *shown]
    ]
    widths = [max(cell_len(row[index]) for row in cells) for index in range(len(columns))]
    if is_terminal and _write_folded(cells, widths, numeric, stream):
        return
    cells.insert(1, ["-" * width for width in widths])
    for row in cells:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        padded = (gap + cell if right else cell + gap for cell, gap, right in zip(row, gaps, numeric, strict=True))
        stream.write("  ".join(padded).rstrip() + "\n")


def _write_folded(cells: list[list[str]], widths: list[int], numeric: list[bool], stream: TextIO) -> bool:
    """Folds the text of a table that is too wide, if that can make it fit."""
    import shutil

    room = shutil.get_terminal_size().columns - 2 * len(widths)
    narrowest = [width if right else min(width, 12) for width, right in zip(widths, numeric, strict=True)]
    if not sum(narrowest) <= room < sum(widths):
        return False
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    while sum(widths) > room:
        widest = max(
            (index for index in range(len(widths)) if widths[index] > narrowest[index]), key=widths.__getitem__
        )
        widths[widest] -= 1
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0), header_style=None)
    for name, width, right in zip(cells[0], widths, numeric, strict=True):
        table.add_column(Text(name), width=width, justify="right" if right else "left", overflow="fold")
    for row in cells[1:]:
        table.add_row(*map(Text, row))
    Console(file=stream).print(table)
    return True


def write_markdown(columns: Sequence[str], rows: Rows, stream: TextIO) -> None:
    def line(values: Sequence[Any]) -> str:
        return "| " + " | ".join(map(markdown_cell, values)) + " |\n"

    stream.write(line(columns) + "|" + " --- |" * len(columns) + "\n")
    stream.writelines(map(line, rows))


def markdown_cell(value: Any) -> str:
    text = " ".join(for_people(value).splitlines()).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    # An underscore inside a word is no emphasis, and column names are full of them.
    return re.sub(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)


def _write_csv(columns: Sequence[str], rows: Rows, stream: TextIO) -> None:
    def cell(value: Any) -> str:
        text = "" if value is None else _as_text(value)
        if stream_is_terminal:
            text = printable(text)
        # A spreadsheet would run such text as a formula.
        is_formula = isinstance(value, str) and text.startswith(_FORMULA_START)
        return f"'{text}" if is_formula and not re.fullmatch(r"[-+]?[\d.]+", text) else text

    stream_is_terminal = stream.isatty()
    csv.writer(stream, lineterminator="\n").writerows(map(cell, row) for row in itertools.chain([columns], rows))


def _write_json(columns: Sequence[str], rows: Rows, stream: TextIO) -> None:
    names = [name if columns.index(name) == index else f"{name}_{index}" for index, name in enumerate(columns)]
    separator = "[\n"
    for row in rows:
        stream.write(separator + json.dumps(dict(zip(names, map(_for_json, row), strict=True))))
        separator = ",\n"
    stream.write("[]\n" if separator == "[\n" else "\n]\n")


def _for_json(value: Any) -> Any:
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, list | tuple):
        return [_for_json(item) for item in value]
    if isinstance(value, dict):
        return {str(key): _for_json(item) for key, item in value.items()}
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


def print_table(columns: Sequence[str], rows: Rows) -> None:
    """A table of a command's own making, in which a missing value is left blank."""
    write_table(columns, rows, sys.stdout, null="")
    sys.stdout.flush()


def print_groups(columns: Sequence[str], rows: Rows) -> int:
    """A table for each value of the first column, without the columns that are empty there. Returns how many."""
    count = 0
    for title, group in itertools.groupby(rows, key=lambda row: row[0]):
        members = list(group)
        used = [index for index in range(1, len(columns)) if any(row[index] is not None for row in members)]
        say(str(title))
        print_table([columns[index] for index in used], [[row[index] for index in used] for row in members])
        say()
        count += 1
    return count
