"""Adds a scope to the index, in the layout of generate_experiment_scope.py."""

import uuid
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from benchhouse.output.wording import count_of
from benchhouse.scopes.checkout import changed_files, current_commit
from benchhouse.scopes.json_file import appending_to, read_index

TIME_FORMAT = "%d/%m/%Y %H:%M:%S-UTC"
# The scripts that build and run experiments look here, wherever the index is.
_EXPERIMENTS = Path("experiments")
_FOLDERS = (_EXPERIMENTS / "modules_1", _EXPERIMENTS / "results_1")
_MACHINES = "machine_index.json"


def machine_index_of(index: Path) -> Path:
    beside = index.with_name(_MACHINES)
    return beside if beside.exists() else _EXPERIMENTS / _MACHINES


def new_scope(
    index: Path, size: str, dtype: str, tag: str | None, *, cpu: bool, gpu: bool, tell: Callable[[str], None]
) -> str:
    read_index(index, dict)  # a broken index is refused before anything is made
    record = _machine_fields(index, gpu, tell) if cpu or gpu else {}
    commit = current_commit()
    if commit is None:
        tell("git names no commit for this folder, so the scope has none.")
    changed = changed_files([index, machine_index_of(index), *_FOLDERS]) if commit else []
    if changed:
        tell(f"There are uncommitted changes in {count_of(len(changed), 'file')}, such as {changed[0]}.")
    scope_id = str(uuid.uuid4())
    # Runners take the last scope of the index, so its folders come first.
    for folder in _FOLDERS:
        (folder / scope_id).mkdir(parents=True)
    with appending_to(index, dict) as scopes:
        scopes[scope_id] = record | {
            "data_size": size,
            "dtype": dtype,
            "commit_hash": commit,
            "creation_time": datetime.now(UTC).strftime(TIME_FORMAT),
            "tag": commit if tag is None else tag,
            **({"uncommitted_changes": True} if changed else {}),
        }
    return scope_id


def _machine_fields(index: Path, gpu: bool, tell: Callable[[str], None]) -> dict[str, Any]:
    from benchhouse.scopes.machine import find_gpus, register_machine

    gpus = find_gpus() if gpu else []
    if gpu and not gpus:
        tell("nvidia-smi lists no GPU, so the machine is known by its CPU alone.")
    machines = machine_index_of(index)
    number, machine, is_new = register_machine(machines, gpus)
    if is_new:
        tell(f"Registered this machine as number {number} in {machines}.")
    # A number means something only beside its machine index. Elsewhere the scope holds the machine, as older ones do.
    return {"machine": number} | ({} if machines.parent.resolve() == index.parent.resolve() else machine)
