"""`RunNN.csv` of an experiment scope: seconds per call, for each operator and implementation."""

import re
from collections import defaultdict
from collections.abc import Iterator

import msgspec

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.json_text import parse_json, typed
from benchhouse_ingest.parsing.privacy import base_name
from benchhouse_ingest.parsing.tables import Table, column_key, has_columns
from benchhouse_ingest.reader import Int, Reader, Record, Row, Run, settings_json

_REQUIRED = ("attr", "env", "threads", "d1t1")
_NAME = re.compile(r"run(\d{1,9})\.\w+", re.I)
_REPEAT = re.compile(r"d(\d+)t(\d+)")
_SCOPE_FOLDER = re.compile(r".*/results(?:_\d+)?/([^/]+)")
_RUN_INDEX = "index.json"


class ScopeTiming(Row):
    dataset = "scope_timings"
    operator: str
    implementation: str
    threads: Int | None
    input: Int
    times_s: list[float | None]


class _RunSettings(msgspec.Struct):
    dataset: str | None = None


def _datasets(files: list[RawFile]) -> dict[int, str]:
    """The input file of each run, from the index.json beside the timings."""
    for file in files:
        with file.rejecting():
            if file.name == _RUN_INDEX and b'"repeat"' in file.head:
                runs = typed(parse_json(file.data), dict[int, _RunSettings])
                return {number: base_name(run.dataset) for number, run in runs.items() if run.dataset}
    return {}


def _read_file(file: RawFile, datasets: dict[int, str]) -> Iterator[Record]:
    table = Table(file, *_REQUIRED)
    inputs: dict[int, list[tuple[int, str]]] = defaultdict(list)
    for column in table.columns:
        if repeat := _REPEAT.fullmatch(column_key(column)):
            inputs[int(repeat[1])].append((int(repeat[2]), column))
    name, scope = _NAME.fullmatch(file.name), _SCOPE_FOLDER.fullmatch(file.folder)
    number = int(name[1]) if name else None
    for row in table.rows:
        operator, implementation, threads = row.text("attr"), row.text("env"), row.integer("threads")
        if not (operator and implementation):
            raise ReadError("the row names no attr or no env", row.line)
        for input_number, columns in inputs.items():
            times = [row.number(column) for _, column in sorted(columns)]
            has_raised = all(time in (-1, None) for time in times)
            settings = {"implementation": implementation, "threads": threads or None, "input": input_number}
            run = Run(
                status="failed" if has_raised else "ok",
                error="the operator raised an error, so it has no times" if has_raised else None,
                model=operator,
                settings=settings_json(settings | {"dataset": datasets.get(number or 0)}),
                sequence=number,
                machine_folder=file.folder,
            )
            key = (scope[1] if scope else None, number, operator, implementation, threads, input_number, times)
            yield Record(key, [run, ScopeTiming(operator, implementation, threads, input_number, times)], file)


def _read(files: list[RawFile]) -> Iterator[Record]:
    datasets = _datasets(files)
    for file in files:
        with file.rejecting():
            if has_columns(file, *_REQUIRED):
                yield from list(_read_file(file, datasets))


READERS = [
    Reader(
        format="scope_timings",
        description="timings of an experiment scope, RunNN.csv",
        version=1,
        rows=(ScopeTiming,),
        recognises=lambda file: has_columns(file, *_REQUIRED),
        read=_read,
        group=lambda name: "" if name == _RUN_INDEX or _NAME.fullmatch(name) else None,
    )
]
