"""Times, in the cells of a table and in the names of files. Unless a format is given, they start with the year: in
other orders, 03/04 could be either month."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime

from benchhouse_ingest.errors import ReadError

_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ]+(\d\d?)(:.*))?")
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


def _year_first(text: str) -> datetime | None:
    if match := _YEAR_FIRST.fullmatch(text):
        year, month, day, hour, rest = match.groups()
        text = f"{year}-{month:0>2}-{day:0>2}T{hour or 0:0>2}{rest or ''}"
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return None


def parse_time(text: str, what: str, line: int | None = None) -> datetime:
    """A time that a tool wrote, with its offset if it has one."""
    if moment := _year_first(text):
        return moment
    raise ReadError(
        f"{what} should be a time with the year first, like 2026-03-31 14:05:09, but is {text[:40]!r}", line
    )


def parse_date(text: str, date_format: str | None, line: int) -> tuple[datetime, bool]:
    """The time in a user's own column, which may be part of a name, and whether it is UTC."""
    try:
        moment = datetime.strptime(text, date_format) if date_format else _year_first(text) or find_stamp(text)
    except ValueError:
        moment = None
    if moment is None:
        cure = f"does not fit date_format {date_format!r}" if date_format else "needs a date_format, such as %d/%m/%Y"
        raise ReadError(f"the date {text[:40]!r} {cure}", line)
    return (moment.astimezone(UTC).replace(tzinfo=None), True) if moment.tzinfo else (moment, False)
