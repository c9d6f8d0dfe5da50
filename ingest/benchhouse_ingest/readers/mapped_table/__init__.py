"""Any other table, read as an entry under `tables:` in benchhouse.yml says."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import msgspec

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.numbers import parse_number, whole
from benchhouse_ingest.parsing.stated_settings import Setting
from benchhouse_ingest.parsing.times import parse_date
from benchhouse_ingest.reader import Int, Reader, Record, Row, Run, each_file, settings_json
from benchhouse_ingest.readers.mapped_table.cells import read_cells
from benchhouse_ingest.readers.mapped_table.mapping import CHOICES, Mapping, not_among
from benchhouse_ingest.readers.mapped_table.unmapped import Unmapped

_WHOLE_RUN = "run"  # the phase that staging gives a row with none


class MappedRow(Row):
    dataset = "mapped_rows"
    row_number: Int  # within its run
    table_name: str | None
    model_family: str | None
    workload: str | None
    phase: str | None
    operator: str | None
    origin: str | None
    boundary: str | None
    stage: Int | None
    rank: Int | None
    queries: Int | None
    tokens: Int | None
    concurrency: Int | None
    energy_parts: Int | None = None  # how many are mapped, where the total is not


class MappedValue(Row):
    dataset = "mapped_values"
    row_number: Int
    quantity: str
    predictor: str | None
    value: float
    unit: str | None


class _Line:
    """One row of the user's table, seen through the mapping."""

    def __init__(self, mapping: Mapping, line: int, cells: dict[str, str], marks: set[str]) -> None:
        self._mapping, self._line, self._cells, self._marks = mapping, line, cells, marks

    def text(self, name: str) -> str | None:
        column = self._mapping.columns.get(name)
        text = (self._cells[column] if isinstance(column, str) else None) or self._mapping.values.get(name)
        if text and name in CHOICES and text.lower() not in CHOICES[name]:
            raise not_among(text, name, CHOICES[name])
        return text.lower() if text and name in (*CHOICES, "phase") else text or None

    def number(self, text: str | None, what: str) -> float | None:
        value = None if text in self._mapping.missing else parse_number(text or "", self._marks, what, self._line)
        return None if value is not None and f"{value:g}" in self._mapping.missing else value

    def count(self, name: str) -> int | None:
        return whole(self.number(self.text(name), name), name, self._line)

    def setting(self, column: str) -> str | int | float | None:
        """8 and 8.0 are one setting, however the table was saved."""
        try:
            value = parse_number(self._cells[column], self._marks, column)
        except ReadError:
            return self._cells[column]
        return int(value) if value is not None and value.is_integer() and abs(value) < 2**53 else value

    def run(self) -> Run:
        mapping, date = self._mapping, self.text("started_at")
        started_at, is_utc = parse_date(date, mapping.date_format, self._line) if date else (None, False)
        settings = {column: self.setting(column) for column in [*mapping.settings, *mapping.workload]}
        settings |= {name: self.count(name) for name in ("batch_size", "concurrency")} | {"table": mapping.name}
        return Run(
            started_at=started_at,
            is_utc=is_utc,
            task=self.text("task"),
            model=self.text("model"),
            hardware=self.text("hardware"),
            batch_size=self.count("batch_size"),
            config_name=self.text("config"),
            settings=settings_json(settings),
        )

    def part(self) -> tuple[object, ...]:
        """Which part of a run the row measures."""
        return self.text("phase"), self.text("operator"), self.count("stage"), self.count("rank")

    def row(self, number: int) -> MappedRow:
        work = {column: self.setting(column) for column in self._mapping.workload}
        workload = ", ".join(f"{column} {value}" for column, value in work.items())
        mapped = self._mapping.columns.keys()
        return MappedRow(
            row_number=number,
            table_name=self._mapping.name,
            model_family=self.text("model_family"),
            workload=workload if work and None not in work.values() else None,
            phase=self.text("phase"),
            operator=self.text("operator"),
            origin=self.text("origin"),
            boundary=self.text("boundary"),
            stage=self.count("stage"),
            rank=self.count("rank"),
            queries=self.count("queries"),
            tokens=self.count("tokens"),
            concurrency=self.count("concurrency"),
            energy_parts=None if "total_energy" in mapped else len(mapped & {"gpu_energy", "cpu_energy", "ram_energy"}),
        )

    def values(self) -> list[tuple[str, str | None, float]]:
        return [
            (quantity, predictor, value)
            for quantity, predictor, column in self._mapping.measures()
            if (value := self.number(self._cells[column], column)) is not None
        ]


@dataclass
class _MappedRun:
    run: Run
    line: int
    other_settings: dict[str, Setting] = field(default_factory=dict)
    rows: list[Row] = field(default_factory=list)
    parts: set[tuple[object, ...]] = field(default_factory=set)
    content: list[object] = field(default_factory=list)


def _runs(file: RawFile, mapping: Mapping) -> list[_MappedRun]:
    """Rows of one setup and date are the phases or stages of one run, until a part comes again."""
    cells = read_cells(file, mapping.wanted_columns())
    units = {quantity: mapping.unit(quantity) for quantity, _, _ in mapping.measures()}
    # These facts have one row per run and phase, or per run and stage: a table that feeds both has a run per row.
    by_stage, by_phase = bool(units.keys() & {"time", "memory"}), bool(units.keys() - {"time", "memory"})
    is_whole_run = "actual" in units or (by_stage and by_phase)
    runs: list[_MappedRun] = []
    open_runs: dict[bytes, _MappedRun] = {}
    alike: dict[bytes, list[int]] = {}
    empty = []
    unmapped = Unmapped(file, mapping.wanted_columns())
    failures = unmapped.failures()
    for number, row in cells.rows:
        line = _Line(mapping, number, row, cells.decimal_marks)
        if not (values := line.values()) and number not in failures:
            empty.append(number)
            continue
        phase, *stage = line.part()
        run, part = line.run(), () if is_whole_run else tuple(stage) if by_stage else (phase or _WHOLE_RUN,)
        setup = msgspec.msgpack.encode(run)
        if setup not in open_runs or part in open_runs[setup].parts:
            if setup in open_runs:
                alike.setdefault(setup, [open_runs[setup].line]).append(number)
            open_runs[setup] = _MappedRun(run, number)
            runs.append(open_runs[setup])
        own = open_runs[setup]
        if number in failures:
            own.run.status, own.run.error = "failed", failures[number]
        own.parts.add(part)
        own.content.append((line.part(), sorted(values, key=str)))
        own.rows.append(line.row(len(own.parts)))
        own.rows += [MappedValue(len(own.parts), *value, units[value[0]]) for value in values]
    if empty:
        file.notes.append(f"{len(empty)} row(s) with no mapped number are left out, the first on line {empty[0]}")
    if alike and (telling := unmapped.telling_cells(alike.values())):
        for own in runs:
            own.other_settings = telling[own.line]
    return runs


def _read(file: RawFile) -> Iterator[Record]:
    for mapping in msgspec.json.decode(file.mappings or "[]", type=list[Mapping]):
        for mapped in _runs(file, mapping):
            run = mapped.run
            stamp = str(run.started_at) if run.started_at else None
            test = (stamp, run.task, run.model, run.hardware, run.config_name, run.settings)
            if mapped.other_settings:
                run.settings = settings_json(mapped.other_settings | msgspec.json.decode(run.settings))
            yield Record((*test, mapped.content), [run, *mapped.rows], file, stamp=stamp, test=test)


READER = Reader(
    format="mapped_table",
    description="any CSV, TSV, JSON Lines or Parquet table that `tables:` in benchhouse.yml maps",
    version=3,
    rows=(MappedRow, MappedValue),
    recognises=lambda file: file.mappings is not None,
    read=each_file(_read),
)
READERS = [READER]
