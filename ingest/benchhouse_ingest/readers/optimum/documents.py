"""What one file holds, whichever of the tool's shapes it has."""

import re
from dataclasses import dataclass
from typing import Any

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.json_text import json_objects, parse_json
from benchhouse_ingest.parsing.yaml_text import parse_yaml
from benchhouse_ingest.reader import Row
from benchhouse_ingest.readers.optimum.config import Config, is_config, plain_config, read_config
from benchhouse_ingest.readers.optimum.early import is_early_table, read_early_phases
from benchhouse_ingest.readers.optimum.flat import is_flat_json, is_flat_table, nested, table_documents
from benchhouse_ingest.readers.optimum.harness import is_harness_file, read_harness_report
from benchhouse_ingest.readers.optimum.report import is_report, plain_phases, read_phases

_PHASE = re.compile(rb'"(?:memory|latency|throughput|energy|efficiency)"\s*:\s*(?:null\s*[,}]|\{)')
_UNIT = re.compile(rb'"unit"\s*:\s*"(?:s|ms|MB|kWh|Wh|J)"')
_BACKEND = re.compile(rb'"backend"\s*:\s*\{')
_TRACEBACK = re.compile(rb'\s*\{\s*"traceback"\s*:')
_MEASURED = re.compile(rb'"(?:values|max_ram|cpu)"\s*:')


@dataclass(slots=True)
class Document:
    file: RawFile
    config: Config | None
    phases: list[Row] | None  # None if it holds no report
    traceback: str | None = None
    is_flat: bool = False


def holds_documents(file: RawFile) -> bool:
    # In a .json file, log lines can come before the object.
    if file.name.lower().endswith(".json") or file.head.lstrip().startswith(b"{"):
        return _is_nested_json(file) or is_flat_json(file) or is_harness_file(file)
    return is_flat_table(file) or is_early_table(file)


def _is_nested_json(file: RawFile) -> bool:
    head = file.head
    if b'"_target_"' in head and b"optimum_benchmark." in head:
        return b'"backend"' in head
    if b'"backend"' in head and (b'"scenario"' in head or b'"experiment_name"' in head):
        return _BACKEND.search(head) is not None
    if _TRACEBACK.match(head):
        return "report" in file.name.lower()
    # A long list of latencies can push the other sections out of the head.
    has_sections = b'"efficiency"' in head or _MEASURED.search(head) is not None
    return has_sections and _PHASE.search(head) is not None and _UNIT.search(head) is not None


def read_documents(file: RawFile) -> list[Document]:
    """A flat table, or JSON with an object per line, can hold several runs."""
    if not file.name.lower().endswith(".json"):
        if is_flat_table(file):
            return [_document(file, content, is_flat=True) for content in table_documents(file)]
        if is_early_table(file):
            return [Document(file, None, read_early_phases(file))]
    # Most files are one plain report or config, and are decoded without building what is not kept.
    if phases := plain_phases(file.data):
        return [Document(file, None, phases)]
    if config := plain_config(file.data):
        return [Document(file, config, None)]
    if is_harness_file(file):
        return [Document(file, read_config(config), [row]) for config, row in map(read_harness_report, _objects(file))]
    if is_flat_json(file):
        return [_document(file, nested(content), is_flat=True) for content in _objects(file)]
    return [_document(file, content) for content in _objects(file)]


def _objects(file: RawFile) -> list[dict[str, Any]]:
    try:
        content = parse_json(file.data)
    except ReadError as fault:
        try:  # the slower way, which passes over log lines
            objects = [found for _, found in json_objects(file)]
        except ReadError as other:
            # With no log line before it, the first fault names the line where the object breaks.
            raise fault if file.head.lstrip().startswith(b"{") else other from None
        if objects:
            return objects
        raise
    return [_object(item) for item in content] if isinstance(content, list) and content else [_object(content)]


def read_hydra_config(file: RawFile) -> Document:
    return _document(file, _resolved(_object(parse_yaml(file))))


def _resolved(section: dict[str, Any], depth: int = 4) -> dict[str, Any]:
    """Hydra saves `${...}` as it was typed, and that is no value."""
    return {
        key: _resolved(value, depth - 1) if isinstance(value, dict) and depth else value
        for key, value in section.items()
        if not (isinstance(value, str) and "${" in value)
    }


def _object(content: Any) -> dict[str, Any]:
    if not isinstance(content, dict):
        raise ReadError("it should hold one object")
    return content


def _document(file: RawFile, content: dict[str, Any], is_flat: bool = False) -> Document:
    config, report = content.get("config"), content.get("report")
    if not (isinstance(config, dict) and is_config(config)):
        config, report = (content, report) if is_config(content) else (None, report or content)
    if not (isinstance(report, dict) and is_report(report)):
        report = None
    if config is None and report is None:
        raise ReadError("it holds neither the phases of a report nor the backend of a config")
    traceback = str(report["traceback"]) if report and report.get("traceback") else None
    phases: list[Row] | None = [*read_phases(report)] if report else None
    return Document(file, read_config(config) if config else None, phases, traceback, is_flat)
