"""Dates in the names of files and folders."""

import re
from datetime import datetime

STAMP = r"(\d{4})[-_](\d\d?)[-_](\d\d?)[-_T /](\d\d?)[-_:](\d\d?)[-_:](\d\d?)(?:\.(\d{1,9}))?"
_STAMP = re.compile(STAMP)


def find_stamp(text: str) -> datetime | None:
    """The first year-month-day-hour-minute-second in `text`, whatever parts them."""
    match = _STAMP.search(text)
    if match is None:
        return None
    year, month, day, hour, minute, second = map(int, match.groups()[:6])
    try:
        return datetime(year, month, day, hour, minute, second, int((match[7] or "").ljust(6, "0")[:6]))
    except ValueError:
        return None
