"""optimum-benchmark and AI Energy Score: a run is a folder with a report, a config and logs, any of them missing."""

import functools
import re
from collections.abc import Iterator

from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.reader import Reader, Record
from benchhouse_ingest.readers.optimum.config import OptimumRun
from benchhouse_ingest.readers.optimum.documents import Document, holds_documents, read_documents, read_hydra_config
from benchhouse_ingest.readers.optimum.early import OptimumEarlyPhase
from benchhouse_ingest.readers.optimum.failure import failure_cause
from benchhouse_ingest.readers.optimum.harness import HarnessReport
from benchhouse_ingest.readers.optimum.report import OptimumPhase
from benchhouse_ingest.readers.optimum.run import Found, run_record
from benchhouse_ingest.readers.optimum.tracked import is_tracker_name, read_tracked
from benchhouse_ingest.readers.optimum.tree import Place, place_in_tree

_HYDRA_CONFIGS = ("hydra_config.yaml", ".hydra/config.yaml")  # the first has its values filled in
_LOGS = ("error.log", "benchmark.log", "cli.log", "experiment.log")  # the likeliest to hold the cause first
_USUAL_NAMES = ("benchmark_report.json", "benchmark.json", "benchmark_config.json", "experiment_config.json")
_TABLES = ("benchmark.csv", "benchmark_report.csv", "benchmark_config.csv")
_EARLY_TABLES = ("inference_results.csv", "training_results.csv")
_ROLE_WORDS = re.compile(r"[-_. ]*(?:benchmark|experiment|report|config|flat)[-_. ]*")
_WHOLE_FOLDER = ""


@functools.lru_cache(maxsize=256)
def _group(name: str) -> str | None:
    """`gpt2_report.json` goes with `gpt2_config.json`, as the usual names go with each other and the logs."""
    name = name.lower()
    if name in (*_LOGS, *_HYDRA_CONFIGS, *_TABLES, *_EARLY_TABLES) or is_tracker_name(name):
        return _WHOLE_FOLDER
    rest, words = _ROLE_WORDS.subn("", name.removesuffix(".json")) if name.endswith(".json") else ("", 0)
    return rest if words else None


def _is_ours(file: RawFile) -> bool:
    """By content or, for a file too broken to show any, by its usual name in a dated tree."""
    return (file.name.lower() in _USUAL_NAMES and place_in_tree(file.folder).model is not None) or holds_documents(file)


def _recognises(file: RawFile) -> bool:
    name = file.name.lower()
    if name in _LOGS:
        return place_in_tree(file.folder).model is not None or b"optimum_benchmark" in file.head
    if name in _HYDRA_CONFIGS:
        return b"optimum_benchmark.backends." in file.head
    return _is_ours(file)


def _read(files: list[RawFile]) -> Iterator[Record]:
    found = Found()
    listed: list[Document] = []
    for file in sorted(files, key=lambda file: (file.name.lower() not in _USUAL_NAMES, file.name)):
        with file.rejecting():
            # Beside a config, a report that is empty or garbled is still this run's report.
            if _is_ours(file) or (len(files) > 1 and file.name.lower() == "benchmark_report.json"):
                documents = read_documents(file)
                if len(documents) == 1:
                    found.add(documents[0])
                else:
                    listed += documents
    yield from _folder_run(found, files, may_have_failed=not listed)
    for document in listed:
        row = Found()
        row.add(document)
        yield run_record(row, row.traceback_cause() if row.has_report else "its row has no report", Place())
    for file in files:
        if not file.was_read:
            file.notes.append("its run is read from the other files of the folder")


def _folder_run(found: Found, files: list[RawFile], may_have_failed: bool) -> Iterator[Record]:
    by_name = {file.name.lower(): file for file in files}
    for hydra in filter(None, map(by_name.get, _HYDRA_CONFIGS)):
        if not (found.config or found.combined) and _recognises(hydra):
            with hydra.rejecting():
                found.add(read_hydra_config(hydra))
    place, is_folder = place_in_tree(files[0].folder), _group(files[0].name) == _WHOLE_FOLDER
    if found.has_report:
        found.tracked = read_tracked(files)
        yield run_record(found, found.traceback_cause(), place, is_folder=is_folder)
        return
    logs = [by_name[name] for name in _LOGS if name in by_name]
    broken = [file for file in files if file.rejection and file not in logs]
    if may_have_failed and (found.config or not broken or any(map(_recognises, logs))):
        reports = [file for file in broken if "config" not in file.name.lower()]
        cause = f"{reports[0].name} cannot be read: {reports[0].rejection}" if reports else failure_cause(logs)
        yield run_record(found, cause, place, is_folder=is_folder, witness=logs[0] if logs else None)


READERS = [
    Reader(
        format="optimum_benchmark",
        description="optimum-benchmark and AI Energy Score runs: folders, flat JSON and CSV",
        version=3,
        rows=(OptimumRun, OptimumPhase, OptimumEarlyPhase, HarnessReport),
        recognises=_recognises,
        read=_read,
        group=_group,
    )
]
