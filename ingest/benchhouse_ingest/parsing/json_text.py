"""JSON, with the NaN and Infinity that Python tools write."""

import json
from typing import Any, TypeVar

import msgspec

from benchhouse_ingest.errors import ReadError

T = TypeVar("T")


def parse_json(data: bytes) -> Any:
    try:
        return msgspec.json.decode(data)
    except (msgspec.DecodeError, UnicodeDecodeError):
        pass  # the slower parser takes NaN, and names the line of a real fault
    try:
        return json.loads(data.decode(errors="replace"))
    except json.JSONDecodeError as error:
        is_cut = error.pos >= len(error.doc.rstrip()) or error.msg.startswith("Unterminated")
        cause = "the JSON stops before its end" if is_cut else f"not valid JSON ({error.msg})"
        raise ReadError(cause, error.lineno) from error


def typed(value: Any, kind: type[T]) -> T:
    """Check parsed JSON against a type. Fields that the type does not name are dropped."""
    try:
        return msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError as error:
        raise ReadError(f"a field is missing or of the wrong type: {error}") from error
