"""Keeps the database in step with the lake and the models, starting dbt only for what changed."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import msgspec

from benchhouse import project
from benchhouse.dbt_process import build_models, run_dbt
from benchhouse.swap import draft_database, draft_folder
from benchhouse.warehouse import Warehouse
from benchhouse_ingest.lake.manifest import load_manifest, verify_parts
from benchhouse_ingest.outcome import Progress

_WRITING_COMMANDS = ("build", "run", "seed", "snapshot", "run-operation", "retry", "clone")


class _Built(msgspec.Struct):
    """What the database was built from."""

    lake: str = ""
    own_models: str = ""
    user_models: str = ""
    database: tuple[int, int] | None = None  # its size and time: anyone may have written to it since


def _record(warehouse: Warehouse) -> Path:
    return warehouse.work / "built.json"


def _last_built(warehouse: Warehouse) -> _Built:
    try:
        return msgspec.json.decode(_record(warehouse).read_bytes(), type=_Built)
    except (FileNotFoundError, msgspec.DecodeError):
        return _Built()


def _state(warehouse: Warehouse, own: dict[str, bytes], user: dict[str, bytes]) -> _Built:
    status = warehouse.database.stat() if warehouse.database.exists() else None
    return _Built(
        lake=load_manifest(warehouse.lake).content_id(),
        own_models=project.digest(own),
        user_models=project.digest(user),
        database=(status.st_size, status.st_mtime_ns) if status else None,
    )


def is_behind(warehouse: Warehouse) -> bool:
    """Whether the lake or a model has changed since the last `benchhouse build`."""
    now, last = _state(warehouse, project.own_files(), project.user_files(warehouse)), _last_built(warehouse)
    return now.database is None or msgspec.structs.replace(now, database=last.database) != last


def refresh_tables(warehouse: Warehouse, progress: Progress) -> bool:
    """Returns whether dbt had to run. The caller holds the warehouse's lock."""
    own, user = project.own_files(), project.user_files(warehouse)
    now, last = _state(warehouse, own, user), _last_built(warehouse)
    if now == last and now.database:
        shutil.rmtree(draft_folder(warehouse), ignore_errors=True)
        return False
    only_user_models = now.database and msgspec.structs.replace(now, user_models=last.user_models) == last
    verify_parts(warehouse.lake, load_manifest(warehouse.lake))
    with draft_database(warehouse) as draft:
        select = f"path:{project.USER_MODELS}" if only_user_models else None
        build_models(warehouse, project.copy_project(warehouse, own | user), draft.path, select, progress)
        draft.publish()
    _record(warehouse).write_bytes(msgspec.json.encode(_state(warehouse, own, user)))
    return True


def run_dbt_command(warehouse: Warehouse, arguments: Sequence[str]) -> int:
    """Any dbt command, as safe as a build: the database is replaced only if a command that writes succeeds."""
    verify_parts(warehouse.lake, load_manifest(warehouse.lake))
    folder = project.copy_project(warehouse, project.own_files() | project.user_files(warehouse))
    with draft_database(warehouse) as draft:
        status = run_dbt(warehouse, folder, draft.path, arguments)
        if status == 0 and draft.path.exists() and any(word in _WRITING_COMMANDS for word in arguments):
            draft.publish()
    return status
