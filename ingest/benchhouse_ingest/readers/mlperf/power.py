"""The timed window of a run, from mlperf_log_detail.txt, and the wall power within it, from spl.txt."""

import re
from dataclasses import dataclass
from datetime import datetime

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.numbers import parse_number
from benchhouse_ingest.parsing.tables import cut_line_note
from benchhouse_ingest.reader import Row

_STAMP = re.compile(r"(\d\d)-(\d\d)-(\d{4}) (\d\d:\d\d:\d\d(?:\.\d+)?)")
# The log also holds home paths, so only these keys are looked at. A comma after the value shows that it is whole.
_ENTRY = re.compile(
    r'"key": "(loadgen_version|power_begin|power_end|result_query_count|generated_samples_per_query)", '
    r'"value": "?([^",]*)"?,'
)
_READING = re.compile(r'"?Time"?([,;\t])\s*"?([^,;\t"]*)"?\1\s*"?Watts"?\1\s*"?(.*?)"?\1\s*"?[a-z]', re.I)
_FIRST_UTC_VERSION = (3, 1)  # earlier ones may give local time


@dataclass(frozen=True)
class Detail:
    version: str | None = None
    is_utc: bool = False
    power_begin: datetime | None = None
    power_end: datetime | None = None
    query_count: int | None = None
    samples_per_query: int | None = None


class MlperfPower(Row):
    """The meter's readings strictly within the window. Watts are those of the whole system."""

    dataset = "mlperf_power"
    window_s: float | None  # NULL where no detail log gives it
    offsets_s: list[float]
    watts: list[float]


def _time(text: str, line: int | None = None) -> datetime:
    try:
        if stamp := _STAMP.fullmatch(text):
            return datetime.fromisoformat(stamp.expand(r"\3-\1-\2 \4"))
    except ValueError:
        pass
    raise ReadError(f"the time should be like 03-09-2026 10:00:00.000, month first, but is {text[:40]!r}", line)


def read_detail(file: RawFile) -> Detail:
    entries = dict(_ENTRY.findall(file.text))
    version = re.match(r"(\d+)\.(\d+)[\w.]*", entries.get("loadgen_version", ""))
    begin, end = (_time(entries[key]) if key in entries else None for key in ("power_begin", "power_end"))
    queries, samples = (entries.get(key, "") for key in ("result_query_count", "generated_samples_per_query"))
    return Detail(
        version=version[0] if version else None,
        is_utc=bool(begin and version and (int(version[1]), int(version[2])) >= _FIRST_UTC_VERSION),
        power_begin=begin,
        power_end=end,
        query_count=int(queries) if queries.isdecimal() else None,
        samples_per_query=int(samples) if samples.isdecimal() else None,
    )


def read_power(file: RawFile, detail: Detail) -> MlperfPower:
    lines = file.text.rstrip().split("\n")
    begin, end = detail.power_begin, detail.power_end
    readings: list[tuple[datetime, float | None]] = []
    for number, line in enumerate(lines, 1):
        if reading := _READING.search(line):
            marks = {"," if "," in reading[3] else "."}
            readings.append((_time(reading[2], number), parse_number(reading[3], marks, "Watts", number)))
        elif number == len(lines) and line.startswith("Time"):
            file.notes.append(cut_line_note(number))
    if not readings:
        raise ReadError("no line is a reading of the form Time,<stamp>,Watts,<number>,...")
    if begin is None or end is None:
        return MlperfPower(None, [], [])
    inside = [(time, watts) for time, watts in readings if begin < time < end and watts is not None]
    offsets = [(time - begin).total_seconds() for time, _ in inside]
    return MlperfPower((end - begin).total_seconds(), offsets, [watts for _, watts in inside])
