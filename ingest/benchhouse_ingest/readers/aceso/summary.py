"""`perf_model_{time,mem}_<setting>_<model>.csv`: a column per model size, and rows for actual and predicted."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec.structs import astuple

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.numbers import looks_numeric
from benchhouse_ingest.parsing.tables import Table, TableRow, column_key, has_columns
from benchhouse_ingest.reader import Reader, Record, Row, Run, each_file, settings_json
from benchhouse_ingest.readers.aceso.layout import AcesoSetup, model_name, size_name

_NAME = re.compile(
    r"perf_model_(?P<metric>time|mem)_(?:(?P<setting>small|large|scale)_)?(?P<family>[A-Za-z0-9-]+(?:(?:_|\.(?=\d))[A-Za-z0-9-]+)*)",
    re.I,
)
_PARTS = ("predict(norm)", "predict(extra)")


class AcesoSummary(Row):
    """Memory is in MiB. Nothing says what unit a time has, and 0 stands for a size that was not run."""

    dataset = "aceso_summaries"
    metric: Literal["time", "memory"]
    setting: str | None
    actual: float | None
    predicted: float | None
    predicted_normal: float | None
    predicted_extra: float | None


def _recognises(file: RawFile) -> bool:
    if not has_columns(file, "size"):
        return False
    has_rows = all(re.search(rf"^\W*{name}\b", file.head_text, re.I | re.M) for name in ("actual", "predict"))
    return has_rows or _NAME.match(file.name) is not None


def _named_rows(table: Table) -> dict[str, TableRow]:
    rows: dict[str, TableRow] = {}
    for row in table.rows:
        if rows.setdefault(column_key(row.text("size") or ""), row).cells != row.cells:
            raise ReadError(f"the row {row.text('size')!r} comes twice, with different numbers", row.line)
    if "actual" not in rows or not ("predict" in rows or all(part in rows for part in _PARTS)):
        raise ReadError("it needs the rows actual and predict, or actual, predict (norm) and predict (extra)")
    return rows


def _is_a_size(column: str, actual: TableRow) -> bool:
    """Else it is a column of remarks."""
    return re.search(r"\d", column) is not None or looks_numeric(actual.text(column) or "")


def _refuse_grouped(size: str, rows: dict[str, TableRow]) -> None:
    """Memory is written in whole MiB, so nothing else in the file shows what a point means."""
    for row in rows.values():
        if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text := row.text(size) or ""):
            raise ReadError(f"{size} is {text!r}, whose point may mark thousands; save it ungrouped", row.line)


def _read(file: RawFile) -> Iterator[Record]:
    table = Table(file, "size")
    rows = _named_rows(table)
    name = _NAME.match(file.name)
    is_memory = _PARTS[0] in rows or (name is not None and name["metric"].lower() == "mem")
    setting = name["setting"] if name else None
    for size in table.columns:
        if column_key(size) in ("size", "") or not _is_a_size(size, rows["actual"]):
            continue
        if is_memory and ";" in file.head_text:
            _refuse_grouped(size, rows)
        actual, predicted, normal, extra = (
            rows[key].number(size) if key in rows else None for key in ("actual", "predict", *_PARTS)
        )
        if not (actual or predicted or normal):
            continue
        summary = AcesoSummary("memory" if is_memory else "time", setting, actual, predicted, normal, extra)
        setup = AcesoSetup(None, name["family"] if name else None, size_name(size), None)
        settings = settings_json({"metric": summary.metric, "setting": setting, "size": setup.size})
        run = Run(task="training", model=model_name(setup) if name else None, settings=settings)
        yield Record((setup.family, setup.size, astuple(summary)[:6]), [run, setup, summary], file)


READER = Reader(
    format="aceso_summary",
    description="Aceso's tables of predicted against actual, perf_model_*.csv",
    version=1,
    rows=(AcesoSetup, AcesoSummary),
    recognises=_recognises,
    read=each_file(_read),
)
