"""optimum-benchmark and AI Energy Score: a run is a folder with a report, a config and logs, any of them missing."""

import re
from collections.abc import Iterator
from typing import Any

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.parsing.json_text import parse_json
from benchhouse_ingest.parsing.yaml_text import parse_yaml
from benchhouse_ingest.raw_file import RawFile
from benchhouse_ingest.readers.optimum.config import OptimumRun
from benchhouse_ingest.readers.optimum.failure import failure_cause
from benchhouse_ingest.readers.optimum.report import OptimumPhase
from benchhouse_ingest.readers.optimum.run import Found, run_record
from benchhouse_ingest.readers.optimum.tree import place_in_tree
from benchhouse_ingest.records import Reader, Record

_HYDRA_CONFIG = ".hydra/config.yaml"
_LOGS = ("error.log", "benchmark.log", "cli.log", "experiment.log")  # the likeliest to hold the cause first
_ROLE_WORDS = re.compile(r"[-_. ]*(?:benchmark|experiment|report|config)[-_. ]*")
_PHASE = re.compile(rb'"(?:memory|latency|throughput|energy|efficiency)"\s*:\s*(?:null\s*[,}]|\{)')
_UNIT = re.compile(rb'"unit"\s*:\s*"(?:s|MB|kWh|Wh|ms)"')
_USUAL_NAMES = ("benchmark_report.json", "benchmark.json", "benchmark_config.json", "experiment_config.json")


def _group(name: str) -> str | None:
    """`gpt2_report.json` goes with `gpt2_config.json`, as the usual names go with each other and the logs."""
    name = name.lower()
    if name in _LOGS or name == _HYDRA_CONFIG:
        return ""
    rest, words = _ROLE_WORDS.subn("", name.removesuffix(".json")) if name.endswith(".json") else ("", 0)
    return rest if words else None


def _is_json(file: RawFile) -> bool:
    head = file.head
    if not head.lstrip().startswith(b"{"):
        return False
    if b'"_target_"' in head and b"optimum_benchmark." in head:
        return b'"backend"' in head
    if b'"backend"' in head and (b'"scenario"' in head or b'"experiment_name"' in head):
        return re.search(rb'"backend"\s*:\s*\{', head) is not None
    if re.match(rb'\s*\{\s*"traceback"\s*:', head):
        return "report" in file.name.lower()
    # A long list of latencies can push the other sections out of the head.
    return _PHASE.search(head) is not None and _UNIT.search(head) is not None and _has_sections(head)


def _has_sections(head: bytes) -> bool:
    return b'"efficiency"' in head or re.search(rb'"(?:values|max_ram|cpu)"\s*:', head) is not None


def _is_ours(file: RawFile) -> bool:
    """By content or, for a file too broken to show any, by its usual name in a dated tree."""
    return _is_json(file) or (file.name.lower() in _USUAL_NAMES and place_in_tree(file.folder).model is not None)


def _recognises(file: RawFile) -> bool:
    name = file.name.lower()
    if name in _LOGS:
        return place_in_tree(file.folder).model is not None or b"optimum_benchmark" in file.head
    if name == _HYDRA_CONFIG:
        return b"optimum_benchmark." in file.head and b"\nlauncher:" in file.head
    return _is_ours(file)


def _read(files: list[RawFile]) -> Iterator[Record]:
    found = Found()
    for file in sorted(files, key=lambda file: file.name.lower() not in _USUAL_NAMES):
        with file.rejecting():
            # Beside a config, a report that is empty or garbled is still this run's report.
            if _is_ours(file) or (len(files) > 1 and file.name.lower() == "benchmark_report.json"):
                found.add(file, _object(parse_json(file.data)))
    by_name = {file.name.lower(): file for file in files}
    hydra = by_name.get(_HYDRA_CONFIG)
    if hydra and not (found.config or found.combined) and _recognises(hydra):
        with hydra.rejecting():
            found.add(hydra, _object(parse_yaml(hydra)))
    logs = [by_name[name] for name in _LOGS if name in by_name]
    broken = [file for file in files if file.rejection and file not in logs]
    if found.has_report:
        yield run_record(found, error=found.traceback_cause())
    elif found.config or not broken or any(map(_recognises, logs)):
        reports = [file for file in broken if "config" not in file.name.lower()]
        cause = f"{reports[0].name} cannot be read: {reports[0].rejection}" if reports else failure_cause(logs)
        yield run_record(found, error=cause, witness=logs[0] if logs else None)
    for file in files:
        if not file.was_read:
            file.notes.append("its run is read from the other files of the folder")


def _object(document: Any) -> dict[str, Any]:
    if not isinstance(document, dict):
        raise ReadError("it should hold one object")
    return document


READERS = [
    Reader(
        format="optimum_benchmark",
        description="optimum-benchmark and AI Energy Score run folders",
        version=1,
        rows=(OptimumRun, OptimumPhase),
        recognises=_recognises,
        read=_read,
        group=_group,
    )
]
