"""Releases before 0.1: one row of `<phase>.<metric>(<unit>)` in inference_results.csv or training_results.csv."""

import re

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.tables import Table, has_columns
from benchhouse_ingest.reader import Row

_OWN_COLUMNS = ("forward.latency(s)", "training.throughput(samples/s)")
_PHASE = re.compile(r"\w+(?=\.\w+ ?\()")


class OptimumEarlyPhase(Row):
    dataset = "optimum_early_phases"
    phase: str
    latency_s: float | None
    samples_per_s: float | None
    tokens_per_s: float | None
    peak_memory_mb: float | None
    kwh_per_sample: float | None
    kwh_per_token: float | None
    co2_kg_per_sample: float | None
    co2_kg_per_token: float | None


def _own_column(file: RawFile) -> str | None:
    if b"(s" not in file.lower_head:
        return None
    return next((column for column in _OWN_COLUMNS if has_columns(file, column)), None)


def is_early_table(file: RawFile) -> bool:
    return _own_column(file) is not None


def read_early_phases(file: RawFile) -> list[Row]:
    table = Table(file, _own_column(file) or "")
    if not table.rows:
        raise ReadError(file.notes[-1] if file.notes else "it has a header, but no row")
    row = table.rows[0]
    if other := next((other for other in table.rows if other.cells != row.cells), None):
        raise ReadError("it has several rows, where the tool writes one; give benchhouse the runs' folders", other.line)
    phases = sorted({match[0].lower() for column in table.columns if (match := _PHASE.match(column))})
    return [
        OptimumEarlyPhase(
            phase=phase,
            latency_s=row.number(f"{phase}.latency(s)"),
            samples_per_s=row.number(f"{phase}.throughput(samples/s)") or row.number(f"{phase}.throughput(images/s)"),
            tokens_per_s=row.number(f"{phase}.throughput(tokens/s)"),
            peak_memory_mb=row.number(f"{phase}.peak_memory(MB)") or row.number(f"{phase}.max_memory_used(MB)"),
            kwh_per_sample=row.number(f"{phase}.energy_consumption(kWh/sample)"),
            kwh_per_token=row.number(f"{phase}.energy_consumption(kWh/token)"),
            co2_kg_per_sample=row.number(f"{phase}.carbon_emissions(kgCO2eq/sample)"),
            co2_kg_per_token=row.number(f"{phase}.carbon_emissions(kgCO2eq/token)"),
        )
        for phase in phases
    ]
