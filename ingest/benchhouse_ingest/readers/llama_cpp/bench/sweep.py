"""ik_llama.cpp's llama-sweep-bench: one run for each depth, at which it reads a prompt and generates."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.json_text import typed_row
from benchhouse_ingest.parsing.numbers import parse_number
from benchhouse_ingest.reader import Int, Record, Row, Run, settings_json
from benchhouse_ingest.readers.llama_cpp.bench.batched import stated_settings
from benchhouse_ingest.readers.llama_cpp.bench.markdown import MarkdownTable

FORMAT = "llama_sweep_bench"

_JSON_NAMES = {
    "pp": "pp",
    "tg": "tg",
    "n_kv": "n_kv",
    "t_pp s": "t_pp",
    "s_pp t/s": "speed_pp",
    "t_tg s": "t_tg",
    "s_tg t/s": "speed_tg",
}


class SweepPoint(Row):
    dataset = "llama_sweep_points"
    pp: Int
    tg: Int
    n_kv: Int
    t_pp: float | None
    speed_pp: float | None
    t_tg: float | None
    speed_tg: float | None


def is_header(columns: list[str]) -> bool:
    """llama-batched-bench has these columns too, and its N_KV is no depth."""
    return _JSON_NAMES.keys() <= set(columns) and {"b", "t s", "s t/s"}.isdisjoint(columns)


def records(file: RawFile, tables: list[MarkdownTable]) -> Iterator[Record]:
    sweeps: Counter[Any] = Counter()
    for table in tables:
        context, marks = table.context, table.marks(_JSON_NAMES)
        stated = stated_settings(dict(context.settings))
        hardware, devices = context.hardware(stated)
        setup = context.model, hardware, settings_json(stated)
        depths: set[int] = set()
        for line, cells in table.rows:
            with table.sparing_other_rows():
                fields = {
                    name: parse_number(cells[column], marks, column, line) for column, name in _JSON_NAMES.items()
                }
                point = typed_row(fields, SweepPoint, line)
                # The tool prints few of its options, so a sweep that starts over gets a number of its own.
                if not depths or point.n_kv in depths:
                    depths, sweeps[setup] = set(), sweeps[setup] + 1
                depths.add(point.n_kv)
                settings = stated | {"n_prompt": point.pp, "n_gen": point.tg, "n_depth": point.n_kv}
                run = Run(
                    task="text_generation",
                    model=context.model,
                    hardware=hardware,
                    devices=devices if devices == 1 else None,
                    heading=table.heading,
                    settings=settings_json(settings | {"sweep": sweeps[setup] if sweeps[setup] > 1 else None}),
                )
                key = (point.pp, point.tg, point.n_kv, point.speed_pp, point.speed_tg)
                yield Record(key, [run, point], file, format=FORMAT, test=key[:3])
