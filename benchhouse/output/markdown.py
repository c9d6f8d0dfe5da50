"""Rows as a Markdown table, in which a user's text stays text."""

import re
from collections.abc import Sequence
from typing import Any, TextIO

from benchhouse.output.values import Rows, one_line


def write_markdown(columns: Sequence[str], rows: Rows, stream: TextIO) -> None:
    def line(values: Sequence[Any]) -> str:
        return "| " + " | ".join(map(markdown_cell, values)) + " |\n"

    stream.write(line(columns) + "|" + " --- |" * len(columns) + "\n")
    stream.writelines(map(line, rows))


def markdown_cell(value: Any) -> str:
    text = one_line(value).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    # An underscore inside a word is no emphasis, and column names are full of them.
    return re.sub(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)
