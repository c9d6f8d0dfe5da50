"""Prints what the readers find in one file, in the tool's own units."""

import os
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from msgspec.structs import asdict

from benchhouse.output import for_people, print_groups
from benchhouse.terminal import say, warn
from benchhouse_ingest.errors import BenchhouseError
from benchhouse_ingest.preview import preview
from benchhouse_ingest.readers.alpa.profile import AlpaModule, AlpaStage
from benchhouse_ingest.reading import CheckedRecord
from benchhouse_ingest.records import Row, Run

_GIB = 2**30
_LIST_ITEMS = 4
_INTERNAL = ("machine_folder", "is_utc", "tree")  # they steer the models, and say nothing of the result


def show_file(path: str) -> None:
    readings = [
        reading for reading in preview(path) if reading.records or any(file.rejection for file in reading.files)
    ]
    problems = [f"{file.name}: {file.rejection}" for reading in readings for file in reading.files if file.rejection]
    is_broken = any(problem.startswith(f"{os.path.basename(path)}: ") for problem in problems)
    if is_broken or not any(reading.records for reading in readings):
        raise BenchhouseError(
            "; ".join(problems) or f"{path} is not the output of a known tool; see `benchhouse formats`"
        )
    for reading in readings:
        if reading.reader and reading.records:
            say(f"{reading.reader.format}: {', '.join(file.name for file in reading.files)}\n")
            _print_records(reading.records)
        problems += [f"{file.name}: {note}" for file in reading.files for note in file.notes]
    for problem in problems:
        warn(problem)


def _print_records(records: list[CheckedRecord]) -> None:
    tables: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for number, record in enumerate(records, 1):
        for kind, rows in record.rows.items():
            if kind is Run and len(records) == 1:
                for name, value in ({"run_id": record.record_id} | asdict(rows[0])).items():
                    if value not in (None, False, "{}") and name not in _INTERNAL:
                        say(f"{name + ':':16}{for_people(value)}")
                say()
            elif kind is AlpaStage:
                tables["Candidate stages"] = _alpa_rows(rows, record.rows.get(AlpaModule, []))
            elif kind is not AlpaModule:
                position = {"#": number if len(records) > 1 else None}
                tables[kind.dataset] += [position | _cells(row) for row in rows]
    for title, table in tables.items():
        print_groups(["", *table[0]], [(title, *row.values()) for row in table])


def _cells(row: Row) -> dict[str, Any]:
    return {name: _brief(value) for name, value in asdict(row).items() if name not in _INTERNAL}


def _brief(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    more = f", ... ({len(value):,} in all)" if len(value) > _LIST_ITEMS else ""
    return ", ".join(for_people(item, "NULL") for item in value[:_LIST_ITEMS]) + more or None


def _gib(size: float | None) -> str | None:
    return None if size is None else f"{size / _GIB:.3f}"


def _alpa_rows(stages: Sequence[Row], modules: Sequence[Row]) -> list[dict[str, Any]]:
    """A line for each module of each stage, or one for a stage that has none."""
    by_stage: dict[tuple[int, ...], list[AlpaModule]] = defaultdict(list)
    for module in modules:
        assert isinstance(module, AlpaModule)
        by_stage[module.start_layer, module.end_layer, module.submesh, module.config].append(module)
    lines = []
    for stage in stages:
        assert isinstance(stage, AlpaStage)
        present = by_stage[stage.start_layer, stage.end_layer, stage.submesh, stage.config]
        shown: list[AlpaModule | None] = [*present] or [None]
        for own in shown:
            lines.append(
                {
                    "layers": f"{stage.start_layer}-{stage.end_layer}",
                    "submesh": stage.submesh,
                    "config": stage.config,
                    "profiled": None if stage.n_modules is None else f"{len(present)} of {stage.n_modules}",
                    "module": own and own.module,
                    "cost s": own.compute_cost if own else stage.compute_cost,
                    "peak GiB": own and _gib(own.peak_memory),
                    "inputs GiB": own and _gib(sum(own.invar_sizes)),
                    "outputs GiB": own and _gib(sum(own.outvar_sizes)),
                    "buffer GiB": own and _gib(own.temp_buffer_size),
                    "initial GiB": own and _gib(sum(stage.initial_var_sizes or [])),
                    "available GiB": _gib(stage.available_memory),
                }
            )
    return lines
