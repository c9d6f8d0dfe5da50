"""Dates in the names of files and folders."""

import re
from collections.abc import Sequence
from datetime import datetime

STAMP = r"(\d{4})[-_](\d\d?)[-_](\d\d?)[-_T /](\d\d?)[-_:](\d\d?)[-_:](\d\d?)(?:\.(\d{1,9}))?"
_STAMP = re.compile(STAMP)


def find_stamp(text: str) -> datetime | None:
    """The first year-month-day-hour-minute-second in `text`, whatever parts them."""
    match = _STAMP.search(text)
    return stamp_time(match.groups()) if match else None


def stamp_time(groups: Sequence[str]) -> datetime | None:
    """The time that the groups of `STAMP` spell, if there is such a time."""
    year, month, day, hour, minute, second = map(int, groups[:6])
    try:
        return datetime(year, month, day, hour, minute, second, int(groups[6].ljust(6, "0")[:6]) if groups[6] else 0)
    except ValueError:
        return None
