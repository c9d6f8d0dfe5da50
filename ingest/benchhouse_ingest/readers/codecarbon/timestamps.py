"""The timestamp column, as the tool writes it or as a spreadsheet saves it again."""

import re
from datetime import datetime
from typing import NamedTuple

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.parsing.tables import TableRow

CURE = "use the file as CodeCarbon wrote it, or save the column as yyyy-mm-dd hh:mm:ss"
_REWRITTEN = re.compile(
    r"(?P<date>\d\d?[-/. ]+\w+[-/. ]+\d\d(?:\d\d)?|[a-z]{3,9} \d\d?,? \d{4})\.?"
    r"(?:[,\s]+(?P<clock>\d\d?:\d\d(?P<seconds>:\d\d)?)\s*(?P<half>[ap]m)?)?",
    re.IGNORECASE,
)
_SOME_DATE = re.compile(r"\d\d?[-/. ]\w+[-/. ]\d{4}\b|\d\d?/\d\d?/\d\d\b")
_ORDERS = ("dmy", "mdy", "ymd")
_FIRST_YEAR = 2020  # of the tool


class Timestamp(NamedTuple):
    time: datetime
    is_rewritten: bool = False
    lacks_seconds: bool = False


def read_timestamps(rows: list[TableRow]) -> list[Timestamp | None]:
    """None for a row that has no date. Rewritten dates are read if only one order of their parts fits them all."""
    found: list[Timestamp | None] = []
    rewritten: dict[int, re.Match[str]] = {}
    for position, row in enumerate(rows):
        try:
            time = row.time("timestamp")
        except ReadError:
            time, text = None, row.text("timestamp") or ""
            if (match := _REWRITTEN.fullmatch(text)) and any(_time(match, order) for order in _ORDERS):
                rewritten[position] = match
            elif _SOME_DATE.match(text):
                raise ReadError(f"the timestamp {text[:40]!r} cannot be read; {CURE}", row.line) from None
        found.append(Timestamp(time.replace(tzinfo=None)) if time else None)
    if rewritten:
        times = _in_one_order(list(rewritten.values()), [rows[position].line for position in rewritten])
        for (position, match), time in zip(rewritten.items(), times, strict=True):
            found[position] = Timestamp(time, is_rewritten=True, lacks_seconds=not match["seconds"])
    return found


def _in_one_order(matches: list[re.Match[str]], lines: list[int]) -> list[datetime]:
    readings = [[time for match in matches if (time := _time(match, order))] for order in _ORDERS]
    fitting = [times for times in readings if len(times) == len(matches)]
    if not fitting:
        raise ReadError(f"the timestamps do not agree on the order of day and month; {CURE}", lines[0])
    for match, line, *times in zip(matches, lines, *fitting, strict=True):
        if len(days := sorted({time.date().isoformat() for time in times})) > 1:
            raise ReadError(f"the timestamp {match[0]!r} could be {' or '.join(days)}; {CURE}", line)
    return fitting[0]


def _time(match: re.Match[str], order: str) -> datetime | None:
    parts = dict(zip(order, re.split(r"[-/., ]+", match["date"]), strict=True))
    is_named = not parts["m"].isdigit()
    if order != "dmy" and ("." in match["date"] or (is_named and order == "ymd")):
        return None  # spreadsheets start these with the day
    clock = (match["clock"] or "0:00") + ("" if match["seconds"] else ":00") + (match["half"] or "")
    date_format = f"{'%y' if len(parts['y']) == 2 else '%Y'} {'%b' if is_named else '%m'} %d"
    clock_format = "%I:%M:%S%p" if match["half"] else "%H:%M:%S"
    try:
        time = datetime.strptime(f"{parts['y']} {parts['m'][:3]} {parts['d']} {clock}", f"{date_format} {clock_format}")
    except ValueError:
        return None
    return time if time.year >= _FIRST_YEAR else None
