"""Reports and configs saved flat: dotted keys in JSON, or dotted columns in CSV with a run per row."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.numbers import looks_numeric
from benchhouse_ingest.parsing.tables import Table, TableRow, has_columns

_OWN_KEY = re.compile(rb"(?:\w{1,40}\.){1,2}(?:(?:energy|latency|memory)\.unit|_target_)\b")
_TEXT = re.compile(r"(?:config\.)?(?:environment\..*|(?:\w+\.)?(?:\w*name|model|version|device_ids|dataset_config))")
_NOT_FINITE = re.compile(r"-?\b(?:nan|inf)\b(?=[,\]}])")
_NUMPY_VALUE = re.compile(r"np\.\w+\(([^()]*)\)")


def own_key(file: RawFile) -> str | None:
    """A dotted key that shows the file to be the tool's."""
    head = file.lower_head
    if b"y.unit" not in head and not (b"._target_" in head and b"optimum_benchmark." in head):
        return None
    found = _OWN_KEY.search(head)
    return found[0].decode() if found else None


def is_flat_json(file: RawFile) -> bool:
    head = file.head
    key = own_key(file) if b'y.unit"' in head or b'._target_"' in head else None
    return key is not None and re.search(rf'"{re.escape(key)}"\s*:'.encode(), file.head) is not None


def is_flat_table(file: RawFile) -> bool:
    key = own_key(file)
    return key is not None and not is_flat_json(file) and has_columns(file, key)


def nested(flat: dict[str, Any]) -> dict[str, Any]:
    """A missing section is a null under the shorter key, so nulls are left out."""
    document: dict[str, Any] = {}
    for key, value in flat.items():
        if value is None:
            continue
        *sections, name = key.split(".")
        section = document
        for part in sections:
            section = section.setdefault(part, {})
            if not isinstance(section, dict):
                raise ReadError(f"{key} lies below a key that has a value of its own")
        section[name] = value
    return document


def table_documents(file: RawFile) -> Iterator[dict[str, Any]]:
    table = Table(file, own_key(file) or "")
    if not table.rows:
        raise ReadError(file.notes[-1] if file.notes else "it has a header, but no row")
    for row in table.rows:
        yield nested({column.lower(): _value(row, column) for column in table.columns if column})


def _value(row: TableRow, column: str) -> Any:
    text = row.text(column)
    if text is None:
        return None
    if text.startswith("[") and text.endswith("]"):
        return _python_list(text, column, row.line)
    if _TEXT.fullmatch(column.lower()):
        return text
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if not looks_numeric(text):
        return text
    number = row.number(column)
    return int(number) if number is not None and number.is_integer() else number


def _python_list(text: str, column: str, line: int) -> Any:
    """literal_eval takes constants only, and runs nothing."""
    try:
        return ast.literal_eval(_NOT_FINITE.sub("None", _NUMPY_VALUE.sub(r"\1", text)))
    except (ValueError, SyntaxError, TypeError) as error:
        if not column.lower().endswith(("values", "measures", "gpu")):
            return text
        raise ReadError(f"{column} should be a list of plain values, but is {text[:40]!r}", line) from error
