"""A console log in which a benchmark printed its arguments, and then died before any result."""

import ast
import contextlib
import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.tracebacks import COLOUR, last_exception

_LARGEST_LOG = 16 * 2**20
_MARK = re.compile(rb"(?:Namespace|TrafficArgs)\([^\n]*\bnum_(?:prompts|iters)=\d")
_START = re.compile(r"^(?:benchmark_args=)?(?:Namespace|TrafficArgs)\((.*\bnum_(?:prompts|iters)=\d.*)\)\s*$", re.M)
_ARGUMENT = re.compile(r"""(\w+)=('[^']*'|"[^"]*"|\[[^\]]*\]|[^,]*)""")
_RESULT = re.compile(r"Serving Benchmark Result|^Throughput: \d|^Avg latency: \d", re.M)
# A benchmark that still runs may have logged an error too, so its last lines must tell of the death.
_LAST_LINES = 12
_DEATH = re.compile(r"Traceback \(most recent|\bKilled\b|oom.kill|CANCELLED|Segmentation fault", re.M)


@dataclass(slots=True)
class Crash:
    format: str
    arguments: dict[str, Any]
    cause: str
    line: int
    digest: str  # of its part of the log, as nothing else tells two attempts apart


def crashes(file: RawFile) -> Iterator[Crash]:
    if b"_prompts=" not in file.head and b"_iters=" not in file.head:
        return
    if file.size > _LARGEST_LOG or not _MARK.search(file.head):
        return
    text = re.sub(r"\r\n?", "\n", COLOUR.sub("", file.text))
    starts = list(_START.finditer(text))
    for start, following in zip(starts, [*starts[1:], None], strict=False):
        part = text[start.end() : following.start() if following else None].strip()
        if _RESULT.search(part) or not _DEATH.search(part):
            continue
        arguments = {name: _value(value) for name, value in _ARGUMENT.findall(start[1])}
        cause = last_exception("\n".join(part.splitlines()[-_LAST_LINES:]))
        if cause and (name := _format(start[0], arguments)):
            digest = hashlib.sha256((start[1] + part).encode()).hexdigest()
            yield Crash(name, arguments, cause, text.count("\n", 0, start.start()) + 1, digest)


def has_printed_results(file: RawFile) -> bool:
    return _RESULT.search(file.text) is not None


def _format(line: str, arguments: dict[str, Any]) -> str | None:
    if "request_rate" in arguments and (line.startswith("benchmark_args=") or "disable_ignore_eos" in arguments):
        return "sglang_serving"
    if {"request_rate", "backend", "dataset_name"} <= arguments.keys():
        return "vllm_serve"
    if {"input_len", "output_len", "model"} <= arguments.keys():
        if {"num_iters", "batch_size"} <= arguments.keys():
            return "vllm_latency"
        if {"num_prompts", "backend"} <= arguments.keys():
            return "vllm_throughput"
    return None


def _value(text: str) -> Any:
    with contextlib.suppress(ValueError, SyntaxError, TypeError):
        return ast.literal_eval(text)
    return text
