"""One phase of one test of llama-benchy, whichever output it came from."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.local_names import folder_setting, local_name
from benchhouse_ingest.reader import Int, Record, Row, Run, settings_json

FORMAT = "llama_benchy"


class BenchyPhase(Row):
    dataset = "llama_benchy_phases"
    is_prefill: bool
    is_context_load: bool  # the request that fills the prefix cache with the context
    depth: Int
    concurrency: Int
    mean_ts: float  # of all requests together
    std_ts: float | None = None
    pp: Int | None = None
    tg: Int | None = None
    is_cached: bool = False
    request_ts: float | None = None
    est_ppt_ms: float | None = None
    e2e_ttft_ms: float | None = None
    samples_ts: list[float] | None = None


@dataclass
class Suite:
    """What a file says of one start of the tool."""

    version: str | None = None
    date: datetime | None = None
    is_saved: bool = False  # as JSON, whose date is in UTC and whose figures are not rounded
    heading: str | None = None
    settings: dict[str, Any] = field(default_factory=dict)


def _printed_key(model: str, phase: BenchyPhase, mean: float, spread: float | None) -> tuple[Any, ...]:
    """Lakes hold some of these rows as llama-bench's, under this key, so it can only grow for the others."""
    lengths = (0, 0) if phase.is_context_load else (phase.pp, 0) if phase.is_prefill else (0, phase.tg)
    is_plain = phase.concurrency == 1 and not phase.is_context_load
    more = () if is_plain else (phase.is_prefill, phase.concurrency)
    return None, model, *lengths, phase.depth, *more, mean, spread


def record_of(model: str, phase: BenchyPhase, suite: Suite, file: RawFile) -> Record:
    settings = suite.settings | folder_setting(model)
    settings |= {"pp": phase.pp, "tg": phase.tg, "depth": phase.depth, "concurrency": phase.concurrency}
    settings |= {"prefix_caching": int(phase.is_cached), "context_load": int(phase.is_context_load)}
    settings["test"] = "pp" if phase.is_prefill else "tg"
    run = Run(
        started_at=suite.date,
        is_utc=suite.is_saved and suite.date is not None,
        task="text_generation",
        model=local_name(model) or None,
        settings=settings_json(settings),
        tool_version=suite.version,
        heading=suite.heading,
    )
    record = Record(_printed_key(model, phase, phase.mean_ts, phase.std_ts), [run, phase], file, format=FORMAT)
    record.test, record.key_format = record.key[:-2], "llama_bench"
    if suite.is_saved and suite.date:
        record.stamp = suite.date.isoformat()
        record.key = (record.stamp, *record.key[1:])
        record.printed_key = _printed_key(model, phase, round(phase.mean_ts, 2), round(phase.std_ts or 0.0, 2))
    return record
