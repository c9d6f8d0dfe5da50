"""Markdown tables in a log or a document, with what the lines around them say."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.tables import cut_line_note
from benchhouse_ingest.readers.llama_cpp.bench.command import PROGRAM
from benchhouse_ingest.readers.llama_cpp.bench.context import Context
from benchhouse_ingest.readers.llama_cpp.bench.values import as_shown

_RULE = re.compile(r"[\s:|-]*-[\s:|-]*")
BUILD_LINE = re.compile(r"\bbuild\s*: (\w+) \((\d+)\)")


@dataclass
class MarkdownTable:
    columns: list[str]
    context: Context
    line: int
    above: list[str]  # the lines since the table before
    rows: list[tuple[int, dict[str, str]]] = field(default_factory=list)
    build: tuple[str, str] | None = None  # commit and number, from the line below the table
    heading: str | None = None

    def has(self, columns: Collection[str]) -> bool:
        return set(columns) <= set(self.columns)


def has_table(start: bytes, columns: Collection[str]) -> bool:
    if b"|" not in start or b"t/s" not in (lowered := start.lower()):
        return False
    words = [word.encode() for column in columns for word in column.split()]  # a progress bar has "it/s" and bars too
    lines = (line for line in lowered.splitlines() if b"t/s" in line and all(map(line.__contains__, words)))
    return any(set(columns) <= set(_names(line.decode(errors="replace"))) for line in lines)


def _cells(line: str) -> list[str]:
    return [" ".join(cell.split()).strip("*`") for cell in line.split("|")]


def _names(line: str) -> list[str]:
    return _cells(line.lower())


def lines_of(file: RawFile) -> list[str]:
    return re.split(r"\r\n?|\n", file.text.rstrip())


def markdown_tables(file: RawFile, *kinds: Collection[str]) -> list[MarkdownTable]:
    """The tables that have all columns of one of `kinds`. Log lines may stand between their rows."""
    if b"|" not in file.data:
        return []
    lines = lines_of(file)
    above: list[str] = []
    tables: list[MarkdownTable] = []
    table: MarkdownTable | None = None
    context = Context()
    has_borders = True
    for number, line in enumerate(lines, 1):
        # Vulkan parts a device's properties with bars, and a command may have a pipe.
        is_command = not line.startswith("|") and (context.command.endswith("\\") or PROGRAM.search(line))
        if "|" not in line or line.startswith("ggml_") or is_command:
            above.append(as_shown(line))
            context = context.after(above[-1])
            if (build := BUILD_LINE.search(line)) and table and table.rows:
                table.build, table = (build[1], build[2]), None
        elif any(set(kind) <= set(_names(line)) for kind in kinds):
            has_borders = line.rstrip().endswith("|")
            columns = _inner(_names(line), has_borders)
            is_repeated = table and table.columns == columns and table.rows and table.rows[-1][0] == number - 1
            if not is_repeated:
                if tables and not "".join(above).strip():
                    context = replace(context, command=tables[-1].context.command)
                tables.append(table := MarkdownTable(columns, context, number, above))
                context, above = context.after_table(), []
        elif number < len(lines) and "|" in lines[number] and _RULE.fullmatch(lines[number]):
            table = None  # the header of some other table
        elif table and not _RULE.fullmatch(line):
            cells = _inner(_cells(line), has_borders)
            if len(cells) == len(table.columns) and any(cells):
                table.rows.append((number, dict(zip(table.columns, cells, strict=True))))
            elif number == len(lines):
                file.notes.append(cut_line_note(number))
            elif any(cells) and line.lstrip().startswith("|"):
                raise ReadError(f"the row has {len(cells)} cells, but the header has {len(table.columns)}", number)
        if line.startswith("+--"):
            table = None  # a box, as nvidia-smi draws them
    return tables


def _inner(cells: list[str], has_borders: bool) -> list[str]:
    """What stands outside the borders is a log line that was written at the same moment."""
    return cells[1:-1] if has_borders else cells
