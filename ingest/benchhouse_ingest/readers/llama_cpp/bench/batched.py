"""llama-batched-bench: one run for each prompt length, generated length and count of parallel sequences."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.json_text import json_objects, typed, typed_row
from benchhouse_ingest.parsing.numbers import decimal_marks, parse_number
from benchhouse_ingest.reader import Int, Record, Row, Run, settings_json
from benchhouse_ingest.readers.llama_cpp.bench.command import command_settings
from benchhouse_ingest.readers.llama_cpp.bench.context import Context
from benchhouse_ingest.readers.llama_cpp.bench.extras import extra_settings
from benchhouse_ingest.readers.llama_cpp.bench.markdown import MarkdownTable

FORMAT = "llama_batched_bench"
MARKDOWN_COLUMNS = ("pp", "tg", "b", "s_pp t/s", "s_tg t/s")

_JSON_NAMES = {
    "pp": "pp",
    "tg": "tg",
    "b": "pl",
    "t_pp s": "t_pp",
    "s_pp t/s": "speed_pp",
    "t_tg s": "t_tg",
    "s_tg t/s": "speed_tg",
    "t s": "t",
    "s t/s": "speed",
}
_C_NON_FINITE = re.compile(r"(?<=\": )-?(?:nan(?:\(ind\))?|inf)(?=[,}])")  # printf's, where a phase had no tokens


class BatchedPoint(Row):
    dataset = "llama_batched_points"
    pp: Int
    tg: Int
    pl: Int
    speed_pp: float | None
    speed_tg: float | None
    speed: float | None = None
    t_pp: float | None = None
    t_tg: float | None = None
    t: float | None = None
    is_pp_shared: bool | None = None
    is_tg_separate: bool | None = None


class _Tuning(msgspec.Struct):
    n_kv_max: Int | None = None
    n_batch: Int | None = None
    n_ubatch: Int | None = None
    flash_attn: Int | None = None
    n_gpu_layers: Int | None = None
    n_threads: Int | None = None
    n_threads_batch: Int | None = None


class _Found(NamedTuple):
    line: int
    context: Context
    point: BatchedPoint
    settings: dict[str, Any]
    heading: str | None = None


_Points = Iterator[_Found]
_KNOWN_FIELDS = {*BatchedPoint.__struct_fields__, *_Tuning.__struct_fields__, "n_kv"}


def is_header(columns: list[str]) -> bool:
    return set(MARKDOWN_COLUMNS) <= set(columns)


def stated_settings(fields: dict[str, Any], line: int | None = None) -> dict[str, Any]:
    unknown = {name: value for name, value in fields.items() if name not in _KNOWN_FIELDS}
    return extra_settings(unknown, {}) | msgspec.structs.asdict(typed(fields, _Tuning, line))


def _from_markdown(tables: list[MarkdownTable]) -> _Points:
    for table in tables:
        if table.has(MARKDOWN_COLUMNS):
            marks = decimal_marks(cell for _, cells in table.rows for cell in cells.values())
            points = {}
            for line, cells in table.rows:
                with table.sparing_other_rows():
                    fields: dict[str, Any] = dict(table.context.settings)
                    for column, name in _JSON_NAMES.items():
                        fields[name] = parse_number(cells.get(column, "").removesuffix("(ind)"), marks, column, line)
                    points[line] = typed_row(fields, BatchedPoint, line)
            is_shared = any(map(_proves_shared_prompt, points.values()))
            settings = stated_settings(dict(table.context.settings))
            for line, point in points.items():
                if point.is_pp_shared is None:  # the table was pasted without the line above it
                    point.is_pp_shared = is_shared
                yield _Found(line, table.context, point, settings, table.heading)


def _proves_shared_prompt(point: BatchedPoint) -> bool:
    """Whether far fewer tokens were read than the sequences' prompts hold, however the time was rounded."""
    if not point.speed_pp or point.t_pp is None:
        return False
    return point.speed_pp * (point.t_pp + 0.0005) < 0.75 * point.pl * point.pp


def _from_json(file: RawFile) -> _Points:
    text = _C_NON_FINITE.sub("NaN", file.text)
    lines = text.split("\n")
    context, seen = Context(), 0
    for line, fields in json_objects(file, text):
        for between in lines[seen : line - 1]:
            context = context.after(between)
        seen = line
        if "is_pp_shared" in fields:
            yield _Found(line, context, typed_row(fields, BatchedPoint, line), stated_settings(fields, line))


def records(file: RawFile, tables: list[MarkdownTable]) -> Iterator[tuple[int, Record]]:
    """Each after its line."""
    points = [*_from_markdown(tables), *(_from_json(file) if b'"is_pp_shared"' in file.data else ())]
    sweeps: Counter[Any] = Counter()
    current: Any = None
    measured: set[tuple[int, int, int]] = set()
    for line, context, point, stated, heading in points:
        settings = command_settings(context.command) | stated
        settings |= {"is_pp_shared": point.is_pp_shared, "is_tg_separate": bool(point.is_tg_separate)}
        # The tool names no model, so a sweep that starts over may be of another: it gets a number of its own.
        setup = (context.model, context.devices, settings_json(settings))
        if current != (setup, context) or (point.pp, point.tg, point.pl) in measured:
            current, measured = (setup, context), set()
            sweeps[setup] += 1
        measured.add((point.pp, point.tg, point.pl))
        settings |= {"n_prompt": point.pp, "n_gen": point.tg, "concurrency": point.pl}
        hardware, devices = context.hardware(settings)
        run = Run(
            task="text_generation",
            model=context.model,
            hardware=hardware,
            devices=devices if devices == 1 else None,  # it does not print how it splits a model
            batch_size=point.pl,
            heading=heading,
            settings=settings_json(settings | {"sweep": sweeps[setup] if sweeps[setup] > 1 else None}),
        )
        key = (point.pp, point.tg, point.pl, point.speed_pp, point.speed_tg)
        yield line, Record(key, [run, point], file, format=FORMAT, test=key[:3])
