"""Reads the Python reprs in Alpa's tables. They are parsed, and never evaluated."""

import ast
import re
import warnings
from typing import Any

from benchhouse_ingest.errors import ReadError

_LONGEST = 50_000
_NAMES_A_FILE = re.compile(r"file|path|dir$")
_LITERAL = (int, float, str, type(None))


def parse_repr(text: str, what: str, line: int) -> Any:
    """Tuples become lists, and a named tuple a dict. Fields that name files are left out."""
    if len(text) > _LONGEST:
        raise ReadError(f"{what} is longer than the limit of {_LONGEST:,} characters", line)
    try:
        with warnings.catch_warnings(action="ignore"):  # such as an unknown escape in a string
            return _value(ast.parse(text, mode="eval").body)
    except (SyntaxError, ValueError) as error:
        raise ReadError(f"{what} is not written as Alpa writes it: {text[:40]!r}", line) from error


def _value(node: ast.expr | None) -> Any:
    match node:
        case ast.Constant(value) if isinstance(value, _LITERAL):
            return value
        case ast.Name(name):
            return float(name) if name in ("nan", "inf") else name
        case ast.UnaryOp(ast.USub(), operand) if isinstance(number := _value(operand), int | float):
            return -number
        case ast.Tuple(items) | ast.List(items):
            return [_value(item) for item in items]
        case ast.Dict(keys, values):
            return _fields([str(_value(key)) for key in keys], values)
        case ast.Call(_, [], keywords):
            return _fields([str(keyword.arg) for keyword in keywords], [keyword.value for keyword in keywords])
        case ast.Call(_, [wrapped]):  # np.float64(1.5), array([1, 2], dtype=int32)
            return _value(wrapped)
    raise ValueError("no literal")


def _fields(names: list[str], values: list[ast.expr]) -> dict[str, Any]:
    return {name: _value(value) for name, value in zip(names, values, strict=True) if not _NAMES_A_FILE.search(name)}
