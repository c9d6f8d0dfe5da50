"""Rows as a JSON array of objects."""

import json
from collections.abc import Sequence
from typing import Any, TextIO

from benchhouse.output.values import Rows, for_json


def write_json(columns: Sequence[str], rows: Rows, stream: TextIO) -> None:
    names = _distinct(columns)
    separator = "[\n"
    for row in rows:
        stream.write(separator + json.dumps(dict(zip(names, map(for_json, row), strict=True))))
        separator = ",\n"
    stream.write("[]\n" if separator == "[\n" else "\n]\n")


def _distinct(columns: Sequence[str]) -> list[str]:
    """An object holds each key once, and a join may repeat a column's name."""
    names: list[str] = []
    for index, column in enumerate(columns):
        name = column
        while name in names or (name != column and name in columns):
            name = f"{name}_{index}"
        names.append(name)
    return names


def nested(text: str) -> Any:
    """The value of a JSON column. DuckDB lets in some text that is not JSON, and that stays text."""
    try:
        return json.loads(text)
    except ValueError:
        return text
