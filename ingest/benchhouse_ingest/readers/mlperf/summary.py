"""mlperf_log_summary.txt: `label : value` lines under a banner."""

import re
from collections.abc import Iterator
from typing import Any

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.numbers import parse_number, whole
from benchhouse_ingest.parsing.tables import cut_line_note
from benchhouse_ingest.reader import Int, Row

BANNER = re.compile(r"^\s*={8,}\s*^[ \t]*MLPerf Results Summary[ \t\r]*$", re.M)

_PARAMETER = re.compile(r"^[ \t]*([a-z_]+(?: \([mn]s\))?) ?: *(-?[\d.e+]+)[ \t\r]*$", re.M)
_ERRORS = re.compile(r"^[ \t]*(\d{1,18}) errors? encountered", re.M | re.I)
_SCENARIOS = {name.lower(): name for name in ("Offline", "Server", "SingleStream", "MultiStream")}
_LATENCIES = {"latency": "latency", "ttft": "first token latency", "tpot": "time to output token"}
_STATISTICS = {"mean": "mean"} | {f"p{rank}": f"{rank}.00 percentile" for rank in (50, 90, 95, 99)}
_FIELDS = {
    "samples per second": "samples_per_s",
    "completed samples per second": "samples_per_s",
    "qps w/ loadgen overhead": "samples_per_s",
    "scheduled samples per second": "scheduled_samples_per_s",
    "tokens per second": "tokens_per_s",
    "completed tokens per second": "tokens_per_s",
    "tokens per second (inferred)": "tokens_per_s",
    "completed tokens per second (inferred)": "tokens_per_s",
    "tps w/ loadgen overhead": "tokens_per_s",
    "mean time per output token (ns)": "tpot_mean_ns",
    "* early stopping 90th percentile estimate": "early_stopping_p90_ns",
    "* early stopping 99th percentile estimate": "early_stopping_p99_ns",
    "samples_per_query": "samples_per_query",
    "target_qps": "target_qps",
    "target_latency (ns)": "target_latency_ns",
    "ttft_latency (ns)": "target_ttft_ns",
    "tpot_latency (ns)": "target_tpot_ns",
    "min_duration (ms)": "min_duration_ms",
} | {
    f"{words} {label} (ns)": f"{name}_{statistic}_ns"
    for name, label in _LATENCIES.items()
    for statistic, words in _STATISTICS.items()
}


class MlperfResult(Row):
    dataset = "mlperf_results"
    scenario: str
    is_valid: bool
    unmet: str = ""  # the conditions that an invalid run did not satisfy
    mode: str | None = None
    named_scenario: str | None = None  # the folder's, where it is more exact
    system: str | None = None
    benchmark: str | None = None
    samples_per_s: float | None = None
    scheduled_samples_per_s: float | None = None
    tokens_per_s: float | None = None
    has_query_intervals: bool = False  # the MultiStream of 2019, which sought the most samples per fixed interval
    early_stopping_p90_ns: float | None = None
    early_stopping_p99_ns: float | None = None
    latency_mean_ns: float | None = None
    latency_p50_ns: float | None = None
    latency_p90_ns: float | None = None
    latency_p95_ns: float | None = None
    latency_p99_ns: float | None = None
    ttft_mean_ns: float | None = None
    ttft_p50_ns: float | None = None
    ttft_p90_ns: float | None = None
    ttft_p95_ns: float | None = None
    ttft_p99_ns: float | None = None
    tpot_mean_ns: float | None = None
    tpot_p50_ns: float | None = None
    tpot_p90_ns: float | None = None
    tpot_p95_ns: float | None = None
    tpot_p99_ns: float | None = None
    samples_per_query: Int | None = None
    target_qps: float | None = None
    target_latency_ns: float | None = None
    target_ttft_ns: float | None = None
    target_tpot_ns: float | None = None
    min_duration_ms: float | None = None
    query_count: Int | None = None  # this and the next are from the detail log
    generated_samples_per_query: Int | None = None
    errors: Int | None = None


def read_summaries(file: RawFile) -> Iterator[tuple[MlperfResult, dict[str, str]]]:
    """One with its test parameters for each banner, as a console log can hold several."""
    text, _, last = file.text.replace("\0", "").rpartition("\n")
    if re.search(r":\s*[-\d.e]+$", last):
        file.notes.append(cut_line_note(text.count("\n") + 2))
    else:
        text = f"{text}\n{last}"
    banners = list(BANNER.finditer(text))
    if not banners:
        raise ReadError("it holds no summary: the run stopped before its end")
    for banner, end in zip(banners, [*(later.start() for later in banners[1:]), len(text)], strict=True):
        part = text[banner.end() : end]
        parameters = dict(_PARAMETER.findall(part.partition("Test Parameters Used")[2]))
        yield _result(part, text.count("\n", 0, banner.end()) + 1), parameters


def _result(text: str, first_line: int) -> MlperfResult:
    lines: dict[str, tuple[int, str]] = {}
    for number, line in enumerate(text.split("\n"), first_line):
        label, _, value = line.partition(":")
        lines.setdefault(" ".join(label.lower().split()), (number, value.strip()))  # per query comes before per sample
    words = {label: value for label, (_, value) in lines.items()}
    if words.get("result is", "").upper() not in ("VALID", "INVALID"):
        raise ReadError("the summary stops before it says whether the result is valid", first_line + text.count("\n"))
    scenario = _SCENARIOS.get(words.get("scenario", "").replace(" ", "").lower())
    if scenario is None:
        raise ReadError(f"the scenario should be one of {', '.join(_SCENARIOS.values())}", first_line)
    fields: dict[str, Any] = {
        _FIELDS[label]: parse_number(value, {"."}, label, number)
        for label, (number, value) in lines.items()
        if label in _FIELDS
    }
    fields["samples_per_query"] = whole(fields.get("samples_per_query"), "samples_per_query")
    unmet = [label for label, value in words.items() if label.endswith(" satisfied") and value.upper() == "NO"]
    errors = _ERRORS.search(text)
    return MlperfResult(
        errors=int(errors[1]) if errors else None,
        scenario=scenario,
        is_valid=words["result is"].upper() == "VALID",
        unmet=", ".join(label.replace(" satisfied", " not satisfied") for label in unmet),
        mode=words.get("mode"),
        has_query_intervals="samples per query" in words,
        **fields,
    )
