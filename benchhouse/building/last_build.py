"""What the database was last built from. Without this record, a build makes every table again."""

from pathlib import Path

import msgspec

from benchhouse import dbt_project
from benchhouse.runner.outcome import Made, SetAside
from benchhouse.runner.plan import plan_key
from benchhouse.warehouse.folder import Warehouse
from benchhouse_ingest.lake.manifest import load_manifest

_SET_ASIDE = "set-aside.json"


class Inputs(msgspec.Struct):
    lake: str = ""
    plan: str = ""
    user_files: str = ""
    own_files: str = ""  # the plan covers them, but takes longer to tell


class LastBuild(msgspec.Struct):
    inputs: Inputs = msgspec.field(default_factory=Inputs)
    database: tuple[int, int] | None = None  # its size and time: anyone may have written to it since
    made: Made = msgspec.field(default_factory=Made)
    clashes: list[str] = []


def _path(warehouse: Warehouse) -> Path:
    return warehouse.work / "built.json"


def last_build(warehouse: Warehouse) -> LastBuild:
    try:
        return msgspec.json.decode(_path(warehouse).read_bytes(), type=LastBuild)
    except (FileNotFoundError, msgspec.DecodeError):
        return LastBuild()


def save_last_build(warehouse: Warehouse, build: LastBuild) -> None:
    _path(warehouse).write_bytes(msgspec.json.encode(build))


def set_aside_runs(warehouse: Warehouse) -> list[SetAside]:
    try:
        return msgspec.json.decode((warehouse.work / _SET_ASIDE).read_bytes(), type=list[SetAside])
    except (FileNotFoundError, msgspec.DecodeError):
        return []


def save_set_aside(warehouse: Warehouse, runs: list[SetAside]) -> None:
    """Apart from the rest, since dbt needs it for the user's models before the build ends."""
    (warehouse.work / _SET_ASIDE).write_bytes(msgspec.json.encode(runs))


def database_stamp(warehouse: Warehouse) -> tuple[int, int] | None:
    status = warehouse.database.stat() if warehouse.database.exists() else None
    return (status.st_size, status.st_mtime_ns) if status else None


def inputs_now(warehouse: Warehouse, user_files: dict[str, bytes]) -> Inputs:
    own_files, lake = dbt_project.own_files(), load_manifest(warehouse.lake).content_id()
    return Inputs(lake, plan_key(own_files), dbt_project.digest(user_files), dbt_project.digest(own_files))


def is_as_built(warehouse: Warehouse) -> bool:
    """Whether the database is as a build with these models left it."""
    last, own_files = last_build(warehouse), dbt_project.digest(dbt_project.own_files())
    return (last.inputs.own_files, last.database) == (own_files, database_stamp(warehouse))


def is_behind(warehouse: Warehouse) -> bool:
    """Whether the lake or a model has changed since the last `benchhouse build`."""
    now = inputs_now(warehouse, dbt_project.user_files(warehouse))
    return not warehouse.database.exists() or now != last_build(warehouse).inputs
