"""llama-bench's JSON, bare or within the objects of someone's script, which also tell of tests that failed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.json_text import json_objects
from benchhouse_ingest.parsing.privacy import without_private_parts
from benchhouse_ingest.readers.llama_cpp.bench.extras import PHASE, TEST, extra_settings, flattened
from benchhouse_ingest.readers.llama_cpp.bench.single import Written

# For a file that starts with failures, and so with no record.
EMPTY_WRAPPER = re.compile(rb'"tokens_per_sec"\s*:\s*null,\s*"bench_raw"\s*:\s*null')

_EXIT_CODES = ("returncode", "return_code", "exit_code", "exit_status", "rc")
_FAILED = re.compile(r"(?i)fail\w*|error|crash\w*|oom|timeout|timed.out|killed|aborted")
_NOT_RUN = re.compile(r"(?i)skip\w*|pending|queued|running")
_RATE = re.compile(r"(?i)(?:^|[._])(?:ts|tps|tok\w*_(?:per_)?s\w*)$")


@dataclass(slots=True)
class Failure:
    """A script's object that holds no result, or says that the benchmark failed."""

    line: int
    fields: dict[str, Any]  # with those of the objects around it
    cause: str | None
    has_tests: bool


@dataclass
class Wrapped:
    tests: list[Written] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    holders: set[str] = field(default_factory=lambda: {"bench_raw"})  # the keys under which records lie


def from_json(file: RawFile) -> Wrapped:
    found = Wrapped()
    others: list[tuple[int, dict[str, Any], dict[str, Any]]] = []
    for line, value in json_objects(file):
        others += ((line, *other) for other in _walk(value, line, {}, (), found))
    for line, own, around in others:
        cause = stated_cause(own)
        is_empty = any(not own[name] for name in found.holders & own.keys())
        has_rate = any(_RATE.search(name) and value for name, value in flattened(own))
        if (cause or is_empty) and not has_rate and not _NOT_RUN.fullmatch(str(own.get("status"))):
            found.failures.append(Failure(line, around | own, cause, has_tests=False))
    return found


def _is_test(value: dict[str, Any]) -> bool:
    return ("avg_ts" in value or "model_n_params" in value) and bool(value.get("avg_ts") or not stated_cause(value))


def _holds_tests(value: Any) -> bool:
    if isinstance(value, dict):
        return _is_test(value) or any(map(_holds_tests, value.values()))
    return isinstance(value, list) and any(map(_holds_tests, value))


def _walk(
    value: Any, line: int, around: dict[str, Any], names: tuple[str, ...], found: Wrapped
) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """Adds the tests to `found`, and gives the objects beside them that hold none, each with the keys around it."""
    if isinstance(value, list):
        for part in value:
            yield from _walk(part, line, around, names, found)
    elif not isinstance(value, dict):
        return
    elif _is_test(value):
        found.tests.append(Written(line, value, extra_settings(around, value), ", ".join(names) or None))
    elif holders := [name for name, part in value.items() if _holds_tests(part)]:
        found.holders.update(holders)
        own = {name: part for name, part in value.items() if name not in holders}
        count = len(found.failures)
        for name in holders:
            # As in {"cuda": [...], "vulkan": [...]}.
            is_telling = len(holders) > 1 and not (PHASE.fullmatch(name) or TEST.fullmatch(name))
            inner = (*names, without_private_parts(name, 100)) if is_telling else names
            yield from _walk(value[name], line, around | own, inner, found)
        if (cause := stated_cause(own)) and count == len(found.failures) and not any(map(_has_parts, value.values())):
            found.failures.append(Failure(line, around | own, cause, has_tests=True))
    else:
        yield value, around


def _has_parts(value: Any) -> bool:
    """Whether it lists wrappers, which tell of their own failures."""
    return isinstance(value, list) and any(isinstance(part, dict) and not _is_test(part) for part in value)


def stated_cause(fields: dict[str, Any]) -> str | None:
    error, status = fields.get("error"), fields.get("status")
    code = next((fields[name] for name in _EXIT_CODES if isinstance(fields.get(name), int)), 0)
    if isinstance(error, str) and error.strip().lower() not in ("", "none", "false", "0"):
        return error
    if code:
        return f"the benchmark ended with exit code {code}"
    if isinstance(status, str) and _FAILED.fullmatch(status):
        return f"its status is {status}"
    is_failed = True in (error, fields.get("failed")) or False in (fields.get("ok"), fields.get("success"))
    return "the script that ran it says that it failed" if is_failed else None
