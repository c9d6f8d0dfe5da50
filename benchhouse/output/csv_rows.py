"""Rows as CSV that is safe to open in a spreadsheet."""

import csv
import itertools
import re
from collections.abc import Sequence
from typing import Any, TextIO

from benchhouse.output.terminal import printable
from benchhouse.output.values import Rows, as_text

_FORMULA = re.compile(r"[\t\r]|\s*[-=+@\uff0d\uff1d\uff0b\uff20]")  # with their full-width forms
_NUMBER = re.compile(r"[-+](\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)


class _UnixLines:
    """csv quotes a carriage return only if it ends lines with one. Unquoted, it would start a row of its own."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, line: str) -> None:
        self._stream.write(line.removesuffix("\r\n") + "\n")


def write_csv(columns: Sequence[str], rows: Rows, stream: TextIO) -> None:
    def cell(value: Any) -> str:
        text = "" if value is None else as_text(value)
        if isinstance(value, str) and _FORMULA.match(text) and not _NUMBER.fullmatch(text):
            text = f"'{text}"
        return printable(text) if is_terminal else text

    is_terminal = stream.isatty()
    csv.writer(_UnixLines(stream)).writerows(map(cell, row) for row in itertools.chain([columns], rows))
