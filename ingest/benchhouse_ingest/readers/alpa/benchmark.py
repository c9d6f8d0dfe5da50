"""The tables that Alpa's benchmark scripts append to: a case per row, in one of several layouts, with no header."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import msgspec

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.numbers import decimal_marks, looks_numeric, parse_number, whole
from benchhouse_ingest.parsing.tables import cut_line_note, split_rows
from benchhouse_ingest.reader import Int, Reader, Record, Row, Run, each_file, settings_json
from benchhouse_ingest.readers.alpa.reprs import parse_repr

_HINTS = (b"ModelConfig(", b"'tflops'", b"B\t", b"]\t[")
_DELIMITERS = "\t;,|"
_NAME = re.compile(r"\w[^:]*")  # no comment, and no log line
_TEN_DIGITS = re.compile(r"\d{10}")
# Aceso's copy of the scripts writes the model as a plain tuple.
_TRANSFORMER = ("batch_size", "seq_len", "hidden_size", "num_layers", "num_heads", "num_experts", "expert_group_size")
_RESNET = ("batch_size", "image_size", "num_layers", "num_channels", "width_factor")
_SIZE_MARKS = {"num_layers": "L", "hidden_size": "H", "num_channels": "C", "width_factor": "W", "num_experts": "E"}


class AlpaCase(Row):
    """A failed case has a negative or undefined time or rate."""

    dataset = "alpa_cases"
    tflops: float | None = None
    tflops_with_recomputation: float | None = None
    mean_s: float | None = None
    stdev_s: float | None = None
    latencies_s: list[float] | None = None
    parameters_billions: float | None = None
    peak_gib: float | None = None
    devices: list[Int] | None = None  # in each cluster
    sequence_length: Int | None = None
    image_size: Int | None = None
    stage_weight_bytes: list[float] | None = None
    stage_peak_bytes: list[float] | None = None
    stage_latencies_s: list[float] | None = None


@dataclass
class _Line:
    number: int
    cells: list[str]
    marks: set[str]

    def real(self, index: int, what: str, unit: str = "") -> float | None:
        text = re.sub(rf"(?i)\s*{unit}$", "", self.cells[index])
        # A spreadsheet takes a number with a unit for text, and leaves its point alone.
        is_as_printed = text != self.cells[index] and "," not in text
        return parse_number(text, {"."} if is_as_printed else self.marks, what, self.number)

    def count(self, index: int, what: str) -> int:
        count = whole(self.real(index, what), what, self.number)
        if count is None:
            raise ReadError(f"{what} is missing", self.number)
        return count

    def value(self, index: int, what: str, kind: Any = Any) -> Any:
        try:
            return msgspec.convert(parse_repr(self.cells[index], what, self.number), kind)
        except msgspec.ValidationError as error:
            raise ReadError(f"{what} is not written as Alpa writes it ({error})", self.number) from error


class _ArtifactResult(msgspec.Struct):
    tflops: float
    param_count: float | None = None
    parameter_count: float | None = None
    peak_mem: float | None = None
    latencies: list[float] | None = None


def _task(model_type: str) -> str:
    return "inference" if model_type.lower().endswith("inference") else "training"


def _artifact_case(line: _Line) -> tuple[Run, AlpaCase]:
    experiment, instance, _, _, family, method = line.cells[:6]
    hosts, per_host = line.count(2, "the number of hosts"), line.count(3, "the number of devices")
    result = line.value(6, "the result", _ArtifactResult)
    billions = result.parameter_count if result.param_count is None else result.param_count
    case = AlpaCase(
        tflops=result.tflops,
        latencies_s=result.latencies,
        parameters_billions=billions,
        peak_gib=result.peak_mem,
        devices=[hosts * per_host],
    )
    seconds = line.real(7, "the Unix time")
    if seconds is None or not 0 < seconds < 2**32:
        raise ReadError(f"the last cell should be a Unix time, but is {line.cells[7][:40]!r}", line.number)
    run = Run(
        started_at=datetime.fromtimestamp(seconds, UTC).replace(tzinfo=None),
        is_utc=True,
        task="training",
        # Methods count one model's parameters a little differently, but agree on two digits.
        model=f"{family}-{float(f'{billions:.2g}'):g}B" if billions and billions > 0 else family,
        hardware=instance or None,
        config_name=method or None,
        settings=settings_json({"experiment": experiment, "hosts": hosts, "devices": hosts * per_host}),
    )
    return run, case


def _suite_case(line: _Line) -> tuple[Run, AlpaCase]:
    family, is_acesos = line.cells[0], len(line.cells) > 11
    shape = line.value(1, "the model", dict[str, Any] | list[Any])
    if isinstance(shape, list):
        shape = dict(zip(_RESNET if "resnet" in family.lower() else _TRANSFORMER, shape, strict=False))
    is_split = line.cells[3].startswith(("(", "["))
    devices = line.value(3, "the GPUs", list[int]) if is_split else [line.count(3, "the number of GPUs")]
    # The harp fork writes each device's peak, and then "(max: 0.019GB)".
    peak = 10 if is_acesos else 9
    line.cells[peak] = re.sub(r".*\(max: *(.*)\)", r"\1", line.cells[peak])
    case = AlpaCase(
        tflops=line.real(8, "TFLOP/s"),
        tflops_with_recomputation=line.real(9, "TFLOP/s") if is_acesos else None,
        mean_s=line.real(5, "the mean time", "s"),
        stdev_s=line.real(6, "the spread", "s"),
        parameters_billions=line.real(7, "the number of parameters", "B"),
        peak_gib=line.real(peak, "the peak memory", "GB?"),
        devices=devices,
        sequence_length=shape.get("seq_len"),
        image_size=shape.get("image_size"),
    )
    parallel = line.value(4, "the parallel config")
    settings = {
        **shape,
        **(parallel if isinstance(parallel, dict) else {"parallel_args": parallel}),
        "micro_batches": line.count(2, "the number of micro-batches"),
        "devices": devices if is_split else devices[0],
    }
    # A failed case has no count of parameters, so the dimensions name the model.
    sizes = [f"{shape[name]}{mark}" for name, mark in _SIZE_MARKS.items() if name in shape]
    run = Run(
        task=_task(family),
        model="-".join([family.removesuffix("_inference"), *sizes]),
        batch_size=line.count(12, "the batch size") if len(line.cells) == 13 else shape.get("batch_size"),
        settings=settings_json(settings),
    )
    return run, case


def _inference_case(line: _Line) -> tuple[Run, AlpaCase]:
    names = ("batch_size", "micro_batches", "dp", "op", "pp", "devices")
    settings = {name: line.count(index, name) for index, name in enumerate(names, 1)}
    weights, peaks, latencies = (line.value(index, "the list of stages", list[float] | None) for index in (10, 11, 12))
    case = AlpaCase(
        tflops=line.real(9, "TFLOP/s"),
        mean_s=line.real(7, "the mean time"),
        stdev_s=line.real(8, "the spread"),
        devices=[settings["devices"]],
        stage_weight_bytes=weights,
        stage_peak_bytes=peaks,
        stage_latencies_s=latencies,
    )
    run = Run(
        task="inference", model=line.cells[0], batch_size=settings["batch_size"], settings=settings_json(settings)
    )
    return run, case


def _layout(cells: list[str]) -> tuple[Callable[[_Line], tuple[Run, AlpaCase]], tuple[int, ...]] | None:
    """The reader of a row that starts like this, and how many cells the whole row may have."""
    if len(cells) < 2 or not _NAME.fullmatch(cells[0]):
        return None
    counts = [looks_numeric(cell) for cell in cells[1:7]]
    if "ModelConfig(" in cells[1]:
        return _suite_case, (11,)
    if re.match(r"\(\d+, ?\d+, ?\d+,", cells[1]):
        return _suite_case, (12, 13)
    if "'tflops'" in "".join(cells[6:7]) or (counts[:4] == [False, True, True, False] and cells[1] and len(cells) < 9):
        return _artifact_case, (8,)
    return (_inference_case, (13,)) if counts == [True] * 6 else None


def _is_a_case(cells: list[str]) -> bool:
    """Stricter than _layout, as this decides whose file it is."""
    layout, rest = _layout(cells), " ".join(cells[1:])
    if layout is None:
        return False
    if layout[0] is _artifact_case:
        return len(cells) > 6 and cells[6].startswith("{") and "'tflops'" in cells[6]
    if layout[0] is _inference_case:
        return len(cells) == 13 and all(cell.startswith(("[", "None")) for cell in cells[10:]) and "[" in cells[12]
    return "ModelConfig(" in rest or re.search(r"s \S+ \S+\dB ", rest) is not None


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    # Line by line, so that a quote in a log line does not swallow the rows below it.
    for number, written in enumerate(text.splitlines(), 1):
        for _, cells in split_rows(written, delimiter, number) if delimiter in written else ():
            yield number, cells[: max(index for index, cell in enumerate(cells) if cell) + 1]


def _delimiter(file: RawFile) -> str | None:
    text = file.head_text
    return next((mark for mark in _DELIMITERS if any(_is_a_case(cells) for _, cells in _rows(text, mark))), None)


def _recognises(file: RawFile) -> bool:
    is_likely = file.name.lower().endswith(".tsv") or any(hint in file.head for hint in _HINTS)
    return is_likely and _delimiter(file) is not None


def _is_cut(cells: list[str], widths: tuple[int, ...], above: list[str]) -> bool:
    if len(cells) not in widths or (len(above) in widths and len(cells) < len(above)):
        return True
    if len(cells) == 8:
        return not _TEN_DIGITS.match(cells[-1])
    if len(cells) == 13 and widths == (12, 13):  # it ends in the batch size, with which the model's tuple starts
        return not cells[1].startswith(f"({cells[-1]},")
    return widths == (13,) and not cells[-1].endswith("]")


def _lines(file: RawFile) -> list[_Line]:
    text = file.text
    rows = [(number, cells) for number, cells in _rows(text, _delimiter(file) or "\t") if _layout(cells)]
    if not text.endswith(("\n", "\r")):
        last, (number, cells) = len(text.splitlines()), rows[-1]
        layout = _layout(cells)
        if number != last or (layout and _is_cut(cells, layout[1], rows[-2][1] if len(rows) > 1 else [])):
            file.notes.append(cut_line_note(last))
            rows = [row for row in rows if row[0] != last]
    if not rows:
        raise ReadError(file.notes[-1])
    used = {number for number, _ in rows}
    others = enumerate(text.splitlines()[: rows[-1][0] if file.notes else None], 1)
    if strays := [number for number, written in others if number not in used and re.match(r"[^#\w]*\w", written)]:
        file.notes.append(f"{len(strays)} line(s) that are no rows were left out, the first on line {strays[0]}")
    marks = decimal_marks(cell for _, cells in rows for cell in cells)
    return [_Line(number, cells, marks) for number, cells in rows]


def _has_failed(case: AlpaCase) -> bool:
    figures = [case.tflops, case.mean_s, *(case.latencies_s or [])]
    known = [figure for figure in figures if figure is not None]
    return not known or not all(0 <= figure < math.inf for figure in known)


def _read(file: RawFile) -> Iterator[Record]:
    for line in _lines(file):
        layout = _layout(line.cells)
        assert layout is not None
        read_case, widths = layout
        if len(line.cells) not in widths:
            wanted = " or ".join(map(str, widths))
            raise ReadError(f"the row has {len(line.cells)} cells, where Alpa writes {wanted}", line.number)
        run, case = read_case(line)
        run.devices = max(sum(case.devices or []), 0) or None
        if _has_failed(case):
            run.status, run.error = "failed", "Alpa reported no time or rate"
        stamp = str(run.started_at) if run.started_at else None
        # A date alone is no id: rows that were copied from a paper share theirs.
        result = (case.tflops, case.mean_s, case.stdev_s, case.peak_gib)
        key = (stamp, run.task, run.model, run.hardware, run.config_name, run.settings, result)
        yield Record(key, [run, case], file, stamp=stamp)


READER = Reader(
    format="alpa_benchmark",
    description="the results of Alpa's benchmark scripts, *.tsv",
    version=2,
    rows=(AlpaCase,),
    recognises=_recognises,
    read=each_file(_read),
)
