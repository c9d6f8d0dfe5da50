"""The report: one object per phase."""

import operator
from typing import Any

import msgspec

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.parsing.json_text import typed
from benchhouse_ingest.reader import Int, Row

SECTIONS = frozenset(["memory", "latency", "throughput", "energy", "efficiency"])


class OptimumPhase(Row):
    dataset = "optimum_phases"
    phase: str
    cpu_kwh: float | None
    ram_kwh: float | None
    gpu_kwh: float | None
    total_kwh: float | None
    pass_gpu_kwh: list[float | None]
    pass_total_kwh: list[float | None]
    efficiency: float | None
    efficiency_unit: str | None
    throughput: float | None
    throughput_unit: str | None
    latencies_s: list[float | None]
    latency_count: Int | None
    latency_mean_s: float | None
    latency_stdev_s: float | None
    latency_p50_s: float | None
    latency_p90_s: float | None
    latency_p95_s: float | None
    latency_p99_s: float | None
    max_ram_mb: float | None
    max_process_vram_mb: float | None
    max_reserved_mb: float | None
    max_allocated_mb: float | None


class _Energy(msgspec.Struct, frozen=True, gc=False):
    unit: str = "kWh"
    cpu: float | None = None
    ram: float | None = None
    gpu: float | None = None
    total: float | None = None


class _Rate(msgspec.Struct, frozen=True, gc=False):
    unit: str | None = None
    value: float | None = None


class _Latency(msgspec.Struct, frozen=True, gc=False):
    unit: str = "s"
    values: list[float | None] | None = None
    count: int | None = None
    mean: float | None = None
    stdev: float | None = None
    p50: float | None = None
    p90: float | None = None
    p95: float | None = None
    p99: float | None = None


class _Memory(msgspec.Struct, frozen=True, gc=False):
    unit: str = "MB"
    max_ram: float | None = None
    max_process_vram: float | None = None
    max_reserved: float | None = None
    max_allocated: float | None = None


class _Phase(msgspec.Struct, gc=False):
    memory: _Memory | None = None
    latency: _Latency | None = None
    throughput: _Rate | None = None
    energy: _Energy | None = None
    efficiency: _Rate | None = None
    measures: list[_Energy] | None = None


_NO_ENERGY, _NO_RATE, _NO_LATENCY, _NO_MEMORY = _Energy(), _Rate(), _Latency(), _Memory()
_BLANK_SECTIONS = _NO_ENERGY, _NO_RATE, _NO_LATENCY, _NO_RATE, _NO_MEMORY
_PLAIN_REPORT = msgspec.json.Decoder(dict[str, _Phase])
_NOT_PHASES = frozenset(["backend", "config", "report", "traceback"])
_UNITS = ("kWh", "s", "MB")


def is_report(document: dict[str, Any]) -> bool:
    return "traceback" in document or any(map(_is_phase, document.values()))


def _is_phase(value: Any) -> bool:
    return isinstance(value, dict) and not SECTIONS.isdisjoint(value)


def read_phases(report: dict[str, Any]) -> list[OptimumPhase]:
    """The phases in which something was measured."""
    phases = []
    for name, value in sorted(report.items()):
        if _is_phase(value) and any(value.get(section) for section in SECTIONS):
            try:
                phases.append(_row(name, typed(value, _Phase)))
            except ReadError as error:
                raise ReadError(f"in the phase {name}, {error}") from error
    return phases


def plain_phases(data: bytes) -> list[Row] | None:
    """What `read_phases` gives, straight from JSON that holds faultless phases and nothing else."""
    try:
        report = _PLAIN_REPORT.decode(data)
        if not _NOT_PHASES.isdisjoint(report):
            return None
        phases: list[Row] = []
        for name in sorted(report):
            phase = report[name]
            sections = phase.energy, phase.efficiency, phase.latency, phase.throughput, phase.memory
            if any(map(operator.eq, sections, _BLANK_SECTIONS)):
                return None  # it may be empty, or hold only fields that we do not know
            if any(sections):
                phases.append(_row(name, phase))
    except (msgspec.DecodeError, UnicodeDecodeError, ReadError):
        return None
    return phases or None


def _row(name: str, phase: _Phase) -> OptimumPhase:
    energy, latency, memory = phase.energy or _NO_ENERGY, phase.latency or _NO_LATENCY, phase.memory or _NO_MEMORY
    efficiency, throughput, passes = phase.efficiency or _NO_RATE, phase.throughput or _NO_RATE, phase.measures or []
    if (units := (energy.unit, latency.unit, memory.unit)) != _UNITS:
        for written, expected in zip(units, _UNITS, strict=True):
            if written.lower() != expected.lower():
                raise ReadError(f"the unit is {written!r}, where the tool writes {expected!r}")
    return OptimumPhase(
        phase=name,
        cpu_kwh=energy.cpu,
        ram_kwh=energy.ram,
        gpu_kwh=energy.gpu,
        total_kwh=energy.total,
        pass_gpu_kwh=[measure.gpu for measure in passes],
        pass_total_kwh=[measure.total for measure in passes],
        efficiency=efficiency.value,
        efficiency_unit=efficiency.unit,
        throughput=throughput.value,
        throughput_unit=throughput.unit,
        latencies_s=latency.values or [],
        latency_count=latency.count,
        latency_mean_s=latency.mean,
        latency_stdev_s=latency.stdev,
        latency_p50_s=latency.p50,
        latency_p90_s=latency.p90,
        latency_p95_s=latency.p95,
        latency_p99_s=latency.p99,
        max_ram_mb=memory.max_ram,
        max_process_vram_mb=memory.max_process_vram,
        max_reserved_mb=memory.max_reserved,
        max_allocated_mb=memory.max_allocated,
    )
