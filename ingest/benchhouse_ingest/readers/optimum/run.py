"""Puts the files of a folder together as one run."""

import functools
from dataclasses import dataclass
from typing import Any

from msgspec.structs import astuple

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.privacy import without_private_parts
from benchhouse_ingest.parsing.tracebacks import last_exception
from benchhouse_ingest.reader import Record, Row, Run, settings_json
from benchhouse_ingest.readers.optimum.config import Config, OptimumRun, read_config
from benchhouse_ingest.readers.optimum.documents import Document
from benchhouse_ingest.readers.optimum.report import OptimumPhase
from benchhouse_ingest.readers.optimum.tracked import Tracked
from benchhouse_ingest.readers.optimum.tree import Place, is_task

_NO_CONFIG = read_config({})
_NOT_TRACKED = Tracked()
_KEY_FIELDS = 8  # fields that a row gains later must not change its run_id


@dataclass(slots=True)
class Found:
    """The documents of one run. `combined` holds a config and a report, as benchmark.json does."""

    report: Document | None = None
    config: Document | None = None
    combined: Document | None = None
    tracked: Tracked = _NOT_TRACKED

    def add(self, document: Document) -> None:
        role = "config" if document.phases is None else "combined" if document.config else "report"
        earlier = getattr(self, role)
        if earlier is None:
            setattr(self, role, document)
        elif repr(earlier.phases) != repr(document.phases):  # NaN is not equal to itself
            raise ReadError(f"its folder has another report, {earlier.file.name}; give each run a folder of its own")

    @property
    def has_report(self) -> bool:
        return bool(self.report or self.combined)

    def traceback_cause(self) -> str | None:
        """Some runners store a failure in place of the report."""
        document = self.report or self.combined
        if document is None or document.phases:
            return None
        if not (document.traceback or "").strip():
            return "the report holds no measurement"
        assert document.traceback
        return last_exception(document.traceback) or without_private_parts(document.traceback.strip().splitlines()[-1])

    def best_config(self) -> Config:
        """A rerun that dies leaves its config beside the old report, so the config saved with the report wins."""
        document = self.combined or self.config
        if self.combined and self.report and repr(self.combined.phases) != repr(self.report.phases):
            self.combined.file.notes.append(f"its report differs from {self.report.file.name}, which is used")
            document = self.config or self.combined
        return document.config if document and document.config else _NO_CONFIG


def run_record(
    found: Found, error: str | None, place: Place, *, is_folder: bool = False, witness: RawFile | None = None
) -> Record:
    """`witness` is a log, for a run that left nothing else."""
    main = found.report or found.combined or found.config
    file = main.file if main else witness
    assert file is not None
    config, phases = found.best_config(), (main and main.phases) or []
    # The folder of a tree names the hardware even for a run that died early, and a model better than a local path.
    model = config.model if config.model == config.written_model else None
    # Other trees are as deep. One whose task and model both differ from the config's does not speak for the run.
    tree = Place() if model and place.task and place.model != model and not is_task(place.task) else place
    model, device_name = model or tree.model or config.model, config.hardware
    is_filed = bool(tree.model) and config is not _NO_CONFIG
    run = Run(
        status="failed" if error else "ok",
        error=error,
        started_at=place.started_at,
        task=tree.task or config.task,
        model=model,
        hardware=tree.hardware or device_name,
        batch_size=config.batch_size or config.train_batch_size,
        settings=_settings(config, is_filed, tree.model if tree.model != model else None),
        devices=config.devices,
        tool_version=config.tool_version,
    )
    details = OptimumRun(
        scenario=config.scenario,
        device=config.device,
        dataset_name=config.dataset,
        num_samples=config.num_samples,
        batch_size=config.batch_size,
        sequence_length=config.sequence_length,
        max_new_tokens=config.max_new_tokens,
        min_new_tokens=config.min_new_tokens,
        num_beams=config.num_beams,
        other_work=config.other_work,
        tree_task=tree.task,
        tree_hardware=tree.hardware,
        tree_model=tree.model,
        train_batch_size=config.train_batch_size,
        accumulation_steps=config.accumulation_steps,
        replicas=config.replicas,
        processes=config.processes,
        nodes=config.nodes,
        tracked_kwh=found.tracked.kwh,
        tracked_co2_kg=found.tracked.co2_kg,
        is_generation_tracked=found.tracked.has_generation,
    )
    stamp = place.stamp
    key = (stamp, place.job, _identity(place, config, phases, file))
    unfinished = (stamp, place.job, _identity(place, config, [], file))
    return Record(
        key,
        [run, details, *phases],
        file,
        is_folder=is_folder,
        is_copy=main is not None and main.is_flat,
        stamp=stamp,
        unfinished_key=None if unfinished == key else unfinished,
    )


@functools.lru_cache(maxsize=256)
def _settings(config: Config, is_filed: bool, filed_as: str | None) -> str:
    return settings_json(config.settings | ({"device_name": config.hardware, "filed_as": filed_as} if is_filed else {}))


def _identity(place: Place, config: Config, phases: list[Row], file: RawFile) -> Any:
    """What tells a run from others of the same date, or of none. It is hashed into run_id, so it must not change."""
    if place.model:
        return place.task, place.hardware, place.model
    setup = config.name, config.written_model, config.batch_size
    if phases:
        return setup, sorted(map(_fingerprint, phases))
    # With no measurement, only the folder's name and the machine tell two attempts apart.
    return setup, config.hardware, place.parent or file.folder.rpartition("/")[2]


def _fingerprint(phase: Row) -> str:
    if isinstance(phase, OptimumPhase):
        return repr((phase.phase, phase.total_kwh, phase.latency_mean_s, phase.max_ram_mb))
    return repr(astuple(phase)[:_KEY_FIELDS])
