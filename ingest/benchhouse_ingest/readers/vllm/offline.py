"""`vllm bench throughput` and `vllm bench latency`. They write their results alone: no model, date or setting."""

from typing import Any

import msgspec

from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.json_text import typed, typed_row
from benchhouse_ingest.reader import Int, Record, Row, Run, settings_json


class VllmThroughput(Row):
    dataset = "vllm_throughputs"
    elapsed_time: float  # seconds
    num_requests: Int
    total_num_tokens: Int  # input plus output, as is the rate
    tokens_per_second: float
    requests_per_second: float | None = None


class VllmLatency(Row):
    """Seconds for one whole batch."""

    dataset = "vllm_latencies"
    avg_latency: float
    latencies: list[float]
    p50: float | None = None
    p90: float | None = None
    p99: float | None = None


class _LatencyFields(msgspec.Struct):
    avg_latency: float
    latencies: list[float]
    percentiles: dict[str, float] = {}


def throughput_record(written: dict[str, Any], line: int, file: RawFile) -> Record:
    row = typed_row(written, VllmThroughput, line)
    run = Run(task="text_generation", settings=settings_json({"num_prompts": row.num_requests}))
    return Record((row.elapsed_time, row.num_requests, row.total_num_tokens), [run, row], file)


def latency_record(written: dict[str, Any], line: int, file: RawFile) -> Record:
    found = typed(written, _LatencyFields, line)
    row = VllmLatency(found.avg_latency, found.latencies, *map(found.percentiles.get, ("50", "90", "99")))
    return Record(found.latencies, [Run(task="text_generation"), row], file)
