"""The dates of a mapped column."""

import re
from datetime import UTC, datetime

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.parsing.stamps import find_stamp


def parse_date(text: str, date_format: str | None, line: int) -> tuple[datetime, bool]:
    """The time, and whether it is UTC. Without a format, only a date that starts with its year is clear."""
    try:
        moment = datetime.strptime(text, date_format) if date_format else _year_first(text)
    except ValueError as error:
        cure = f"does not fit date_format {date_format!r}" if date_format else "needs a date_format, such as %d/%m/%Y"
        raise ReadError(f"the date {text[:40]!r} {cure}", line) from error
    return (moment.astimezone(UTC).replace(tzinfo=None), True) if moment.tzinfo else (moment, False)


def _year_first(text: str) -> datetime:
    try:
        return datetime.fromisoformat(re.sub(r"^(\d{4})[/.](\d\d)[/.]", r"\1-\2-", text))
    except ValueError:
        if stamp := find_stamp(text):
            return stamp
        raise
