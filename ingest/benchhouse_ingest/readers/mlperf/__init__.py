"""MLPerf Inference: LoadGen's summary, with its detail log and the power meter's log where they lie beside it."""

import hashlib
import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import astuple

from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.reader import Reader, Record, Row, Run, settings_json
from benchhouse_ingest.readers.mlperf.layout import Place, place_of
from benchhouse_ingest.readers.mlperf.power import Detail, MlperfPower, read_detail, read_power
from benchhouse_ingest.readers.mlperf.summary import BANNER, MlperfResult, read_summaries
from benchhouse_ingest.readers.mlperf.system import SYSTEM_READER

_SUMMARY, _POWER = "mlperf_log_summary.txt", "spl.txt"
_NAMED_SCENARIOS = {name.lower(): name for name in ("Offline", "Server", "Interactive", "SingleStream", "MultiStream")}
_LOG_NAME = re.compile(r"(.*)mlperf_log_(?:summary|detail)(.*)\.txt")  # LoadGen takes a prefix and a suffix


def _group(name: str) -> str | None:
    if name == _POWER:
        return "/"
    log = _LOG_NAME.fullmatch(name)
    return f"{log[1]}/{log[2]}" if log else None


def _is_empty(file: RawFile) -> bool:
    """LoadGen makes the summary when it starts, and fills it when it ends."""
    return file.name == _SUMMARY and not file.head.strip(b"=\r\n\0")


def _recognises(file: RawFile) -> bool:
    return _is_empty(file) or (b"MLPerf Results Summary" in file.head and BANNER.search(file.head_text) is not None)


def _place_settings(place: Place) -> dict[str, Any]:
    return {
        "system": place.system,
        "submitter": place.submitter,
        "division": place.division,
        "purpose": place.purpose,
        "run": place.run if place.run != 1 else None,  # early rounds asked for five runs of the Server scenario
    }


def _run(result: MlperfResult, parameters: dict[str, str], place: Place, detail: Detail) -> Run:
    error: str | None
    if place.purpose or result.mode not in (None, "Performance", "PerformanceOnly", "Submission", "SubmissionRun"):
        error = f"it is a test run ({place.purpose or result.mode}), not a result"
    else:
        error = None if result.is_valid else f"LoadGen marked it INVALID{result.unmet and ': ' + result.unmet}"
    settings = {name.replace(" (", "_").removesuffix(")"): value for name, value in parameters.items()}
    described = _place_settings(place) | {
        "scenario": result.named_scenario,
        "target_qps": result.target_qps if result.scenario == "Server" else None,  # elsewhere it only sizes the test
    }
    return Run(
        status="invalid" if error else "ok",
        error=error,
        started_at=detail.power_begin,
        ended_at=detail.power_end,
        is_utc=detail.is_utc,
        model=place.model,
        hardware=place.system,
        batch_size=result.samples_per_query if result.scenario == "MultiStream" else None,
        settings=settings_json(settings | described),
        tool_version=detail.version,
    )


def _unfinished(summary: RawFile, log: RawFile, place: Place) -> Record:
    scenario = _NAMED_SCENARIOS.get(place.scenario or "")
    run = Run(
        status="failed",
        error="its summary is empty: the run stopped before its end",
        model=place.model,
        hardware=place.system,
        settings=settings_json(_place_settings(place) | {"scenario": scenario}),
    )
    key = (
        place.system,
        place.model,
        scenario,
        place.purpose,
        place.run,
        hashlib.sha256(summary.data + log.data).hexdigest(),
    )
    return Record(key, [run], summary)


def _read(files: list[RawFile]) -> Iterator[Record]:
    summaries = [file for file in files if _recognises(file)]
    place = place_of(summaries[0].folder)
    logs = [file for file in files if "mlperf_log_detail" in file.name and file.size]
    if logs and all(map(_is_empty, summaries)):
        yield _unfinished(summaries[0], logs[0], place)
        return
    results = [(file, *summary) for file in summaries for summary in read_summaries(file)]
    detail, power = Detail(), None
    if len({astuple(result) for _, result, _ in results}) == 1:  # else nothing tells whose logs these are
        for file in sorted(files, key=lambda file: file.name == _POWER):
            with file.rejecting():
                if file.name == _POWER:
                    power = read_power(file, detail)
                elif file not in summaries:
                    detail = read_detail(file)
    for file, result, parameters in results:
        if place.holds_copy_of(result.scenario):
            file.notes.append(
                f"a copy of the {result.scenario} run, from which this folder's result was inferred; it is not counted"
            )
            continue
        is_interactive = result.scenario == "Server" and place.scenario == "interactive"
        result.named_scenario = "Interactive" if is_interactive else result.scenario
        result.system, result.benchmark = place.system, place.model
        result.query_count, result.generated_samples_per_query = detail.query_count, detail.samples_per_query
        key = (
            (place.system, place.model, result.named_scenario, place.purpose, place.run),
            (result.samples_per_s, result.latency_mean_ns, result.latency_p99_ns),
        )
        rows: list[Row] = [_run(result, parameters, place, detail), result, *([power] if power else [])]
        yield Record(key, rows, file, stamp=detail.power_begin.isoformat() if detail.power_begin else None)


READERS = [
    Reader(
        format="mlperf_inference",
        description="MLPerf Inference summaries, with their power logs",
        version=2,
        rows=(MlperfResult, MlperfPower),
        recognises=_recognises,
        read=_read,
        group=_group,
    ),
    SYSTEM_READER,
]
