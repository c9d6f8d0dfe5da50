"""One value as text, or as JSON."""

import json
import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

from benchhouse.output.terminal import printable

Rows = Iterable[Sequence[Any]]


def for_people(value: Any, null: str = "") -> str:
    if value is None:
        return null
    if isinstance(value, float):
        return f"{value:.0f}" if 1e5 <= abs(value) < 1e15 else f"{value:.6g}"
    return printable(as_text(value))


def one_line(value: Any, null: str = "") -> str:
    return " ".join(for_people(value, null).splitlines()).expandtabs(1)


def as_text(value: Any) -> str:
    if isinstance(value, list | tuple | dict | bool):
        return json.dumps(for_json(value), ensure_ascii=False)
    if isinstance(value, bytes):
        return repr(value)[2:-1]
    return str(value)


def is_number(value: Any) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def for_json(value: Any) -> Any:
    if isinstance(value, Decimal) and value.as_tuple().exponent == 0:
        return int(value)  # a float would lose digits
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, list | tuple):
        return [for_json(item) for item in value]
    if isinstance(value, dict):
        return {str(key): for_json(item) for key, item in value.items()}
    return value.isoformat() if hasattr(value, "isoformat") else as_text(value)
