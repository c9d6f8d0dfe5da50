"""Times in the cells of a table."""

import re
from datetime import datetime

from benchhouse_ingest.errors import ReadError

_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ]+(\d\d?)(:.*))?")


def parse_time(text: str, what: str, line: int | None = None) -> datetime:
    """A time that starts with its year, with its offset if it has one. In other orders, 03/04 could be either month."""
    if match := _YEAR_FIRST.fullmatch(text):
        year, month, day, hour, rest = match.groups()
        try:
            return datetime.fromisoformat(f"{year}-{month:0>2}-{day:0>2}T{hour or 0:0>2}{rest or ''}")
        except ValueError:
            pass
    raise ReadError(
        f"{what} should be a time with the year first, like 2026-03-31 14:05:09, but is {text[:40]!r}", line
    )
