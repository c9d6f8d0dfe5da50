"""Delimited tables: any of the usual separators, with titles, empty rows, repeated headers and log lines among them."""

import csv
import functools
import io
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.parsing.numbers import decimal_marks, parse_number, whole
from benchhouse_ingest.raw_file import RawFile

DELIMITERS = ",;\t|"
_HEADER_LINES = 200  # how far down a header may be
_WORD_GAP = re.compile(r"(?<!\d)[\s_-]+|[\s_-]+(?!\d)")  # not between digits: 1_3B is not 13B
_FIXED_POINT = re.compile(r"-?\d+[.,](\d+)")
_NUMERIC = re.compile(r"[-+]?[.,]?\d[\d.,]*(?:e[-+]?\d+)?", re.I)


def column_key(name: str) -> str:
    """Names are equal whatever their case, and whether spaces, hyphens or underscores part their words."""
    return _WORD_GAP.sub("", name).lower()


_cached_key = functools.lru_cache(maxsize=4096)(column_key)


def split_rows(text: str, delimiter: str, first_line: int = 1) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with its line number and trimmed cells."""
    rows = csv.reader(io.StringIO(text.replace("\0", ""), newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in rows:
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield rows.line_num + first_line - 1, cells
    except csv.Error as error:
        raise ReadError(f"not a valid table ({error})", rows.line_num + first_line - 1) from error


def _find_header(text: str, required: Collection[str]) -> tuple[int, int, str] | None:
    """The line number, offset and delimiter of the first line that names every required column."""
    wanted = {_cached_key(name) for name in required}
    offset = 0
    for number, line in enumerate(io.StringIO(text, newline=""), 1):
        if number > _HEADER_LINES:
            break
        squeezed = column_key(line)
        if all(key in squeezed for key in wanted):
            for delimiter in DELIMITERS:
                if wanted <= {column_key(name.strip()) for name in line.replace('"', "").split(delimiter)}:
                    return number, offset, delimiter
        offset += len(line)
    return None


def has_columns(file: RawFile, *required: str) -> bool:
    """Whether the start of the file holds a header with these columns."""
    # Most files are no such table, and one word of a name shows that at a fraction of the cost.
    word = max(re.findall(r"[a-z0-9]+", " ".join(required).lower()), key=len, default="")
    return word.encode() in file.head.lower() and _find_header(file.head_text, required) is not None


@dataclass(slots=True)
class TableRow:
    table: "Table"
    line: int
    cells: list[str]

    def text(self, column: str) -> str | None:
        """None for an empty cell, and for a column that the table lacks."""
        index = self.table.position(column)
        return self.cells[index] or None if index is not None and index < len(self.cells) else None

    def number(self, column: str) -> float | None:
        return parse_number(self.text(column) or "", self.table.marks, column, self.line)

    def integer(self, column: str) -> int | None:
        return whole(self.number(column), column, self.line)


class Table:
    """The rows below the first header that names all `required` columns.

    A row with too few cells is an error unless `allow_short_rows`, or unless it is a last line that was cut off.
    """

    def __init__(self, file: RawFile, *required: str, allow_short_rows: bool = False) -> None:
        text = file.text
        found = _find_header(text, required)
        if found is None:
            raise ReadError(f"no header names the columns {', '.join(required)}")
        first_line, offset, delimiter = found
        lines = split_rows(text[offset:], delimiter, first_line)
        self.columns = _without_empty_tail(next(lines)[1])
        self._keys = [column_key(name) for name in self.columns]
        self._positions = {key: index for index, key in enumerate(self._keys)}
        self._header_line = first_line
        self._named_twice = {key for index, key in enumerate(self._keys) if self._positions[key] != index}
        self.rows: list[TableRow] = []
        for line, cells in self._data_rows(file, lines, required):
            self.rows.append(TableRow(self, line, cells))
        if self.rows and not text.endswith(("\n", "\r")) and self._last_row_is_cut():
            file.notes.append(cut_line_note(self.rows.pop().line))
        self._check_widths(allow_short_rows)
        # A comma cannot be both the separator and, unquoted, the decimal mark.
        is_plain = delimiter == "," and '"' not in text
        self.marks = {"."} if is_plain else decimal_marks(cell for row in self.rows for cell in row.cells)

    def has(self, column: str) -> bool:
        return _cached_key(column) in self._positions

    def position(self, column: str) -> int | None:
        key = _cached_key(column)
        if key in self._named_twice:
            raise ReadError(f"the header names {column} twice", self._header_line)
        return self._positions.get(key)

    def _data_rows(
        self, file: RawFile, lines: Iterator[tuple[int, list[str]]], required: Collection[str]
    ) -> Iterator[tuple[int, list[str]]]:
        wanted = {column_key(name) for name in required}
        order: list[int | None] | None = None  # set while rows follow a later header with other columns
        strays: list[int] = []
        for line, cells in lines:
            if any(_NUMERIC.fullmatch(cell) for cell in cells):
                is_data = True
            elif wanted <= set(keys := [_cached_key(cell) for cell in cells]):
                order = self._adopt_header(_without_empty_tail(cells), keys)
                continue
            else:
                is_data = len(cells) >= len(self.columns) and sum(map(bool, cells)) > 1
            if not is_data:
                strays.append(line)
            elif order is None:
                yield line, cells
            else:
                yield line, [cells[index] if index is not None and index < len(cells) else "" for index in order]
        if strays:
            file.notes.append(f"{len(strays)} line(s) that are no rows were left out, the first on line {strays[0]}")

    def _adopt_header(self, names: list[str], keys: list[str]) -> list[int | None] | None:
        keys = keys[: len(names)]
        if keys == self._keys:
            return None
        for name, key in zip(names, keys, strict=True):
            if key not in self._positions:
                self._positions[key] = len(self._keys)
                self._keys.append(key)
                self.columns.append(name)
                for row in self.rows:
                    row.cells.append("")
        return [keys.index(key) if key in keys else None for key in self._keys]

    def _last_row_is_cut(self) -> bool:
        last = self.rows[-1].cells
        if len(last) < len(self.columns):
            return True
        before = [row.cells[len(last) - 1] for row in self.rows[-9:-1] if len(row.cells) >= len(last)]
        return is_cut_number(last[-1], before or last[-3:-1])

    def _check_widths(self, allow_short_rows: bool) -> None:
        width = len(self.columns)
        for row in self.rows:
            if any(row.cells[width:]) or (len(row.cells) < width and not allow_short_rows):
                raise ReadError(f"the row has {len(row.cells)} cells, but the header has {width}", row.line)


def cut_line_note(line: int) -> str:
    return f"line {line} was cut off mid-write and is left out"


def is_cut_number(last: str, others: list[str]) -> bool:
    """Whether `last` has fewer decimals than its neighbours, which the tool pads to one length."""
    decimals = [match[1] for cell in others if (match := _FIXED_POINT.fullmatch(cell))]
    lengths = {len(digits) for digits in decimals}
    if len(decimals) < len(others) or len(lengths) != 1 or not any(digits.endswith("0") for digits in decimals):
        return False
    own = _FIXED_POINT.fullmatch(last)
    return len(own[1]) < lengths.pop() if own else re.fullmatch(r"-?\d*[.,]?", last) is not None


def _without_empty_tail(cells: list[str]) -> list[str]:
    while cells and not cells[-1]:
        cells = cells[:-1]
    return cells
