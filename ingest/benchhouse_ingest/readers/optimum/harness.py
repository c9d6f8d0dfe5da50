"""The report of AI Energy Score's harness of late 2025, which has the usual name but no phases."""

from typing import Any

import msgspec

from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.json_text import typed
from benchhouse_ingest.reader import Int, Row

_SCENARIO = "ai_energy_benchmarks"


class HarnessReport(Row):
    dataset = "energy_score_reports"
    completed_prompts: Int | None
    failed_prompts: Int | None
    output_tokens: Int | None
    duration_s: float | None
    latency_mean_s: float | None
    tracked_s: float | None
    cpu_kwh: float | None
    gpu_kwh: float | None
    ram_kwh: float | None
    total_kwh: float | None
    emissions_kg: float | None


class _Config(msgspec.Struct):
    backend: str | None = None
    model: str | None = None
    dataset: str | None = None
    num_samples: int | None = None


class _Summary(msgspec.Struct):
    successful_prompts: int | None = None
    failed_prompts: int | None = None
    total_completion_tokens: int | None = None
    total_duration_seconds: float | None = None
    avg_latency_seconds: float | None = None


class _Energy(msgspec.Struct):
    duration_seconds: float | None = None
    cpu_energy_kwh: float | None = None
    gpu_energy_kwh: float | None = None
    ram_energy_kwh: float | None = None
    total_energy_kwh: float | None = None
    emissions_kg_co2eq: float | None = None


class _Report(msgspec.Struct):
    config: _Config
    summary: _Summary
    energy: _Energy


def is_harness_file(file: RawFile) -> bool:
    head = file.head
    return b'"gpu_energy_kwh"' in head and b'"successful_prompts"' in head


def read_harness_report(content: dict[str, Any]) -> tuple[dict[str, Any], HarnessReport]:
    """The settings, in the layout of the usual config, and the measurements."""
    report = typed(content, _Report)
    config, summary, energy = report.config, report.summary, report.energy
    others = {key: value for key, value in content["config"].items() if key not in _Config.__struct_fields__}
    usual = {
        "backend": others | {"name": config.backend, "model": config.model},
        "scenario": {"name": _SCENARIO, "dataset_name": config.dataset, "num_samples": config.num_samples},
    }
    return usual, HarnessReport(
        completed_prompts=summary.successful_prompts,
        failed_prompts=summary.failed_prompts,
        output_tokens=summary.total_completion_tokens,
        duration_s=summary.total_duration_seconds,
        latency_mean_s=summary.avg_latency_seconds,
        tracked_s=energy.duration_seconds,
        cpu_kwh=energy.cpu_energy_kwh,
        gpu_kwh=energy.gpu_energy_kwh,
        ram_kwh=energy.ram_energy_kwh,
        total_kwh=energy.total_energy_kwh,
        emissions_kg=energy.emissions_kg_co2eq,
    )
