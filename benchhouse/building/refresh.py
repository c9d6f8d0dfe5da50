"""Keeps the database in step with the lake and the models."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from benchhouse import dbt_project
from benchhouse.building.clashes import LATER_TABLES, make_room, plan_around
from benchhouse.building.last_build import (
    LastBuild,
    database_stamp,
    inputs_now,
    last_build,
    save_last_build,
    save_set_aside,
    set_aside_runs,
)
from benchhouse.runner.outcome import Made, SetAside
from benchhouse.runner.plan import load_plan
from benchhouse.warehouse.folder import Warehouse
from benchhouse.warehouse.swap import draft_database, draft_folder
from benchhouse_ingest.errors import BenchhouseError
from benchhouse_ingest.lake.manifest import load_manifest, verify_parts
from benchhouse_ingest.outcome import Progress


class Refreshed(NamedTuple):
    has_changed: bool = False
    set_aside: Sequence[SetAside] = ()
    user_failure: str | None = None  # why the user's own models were not built
    dropped: Sequence[str] = ()  # the tables of the user's models that are gone
    clashes: Sequence[str] = ()  # the names of ours that the user's tables have


class OurTables(NamedTuple):
    made: Made
    set_aside: list[SetAside]
    dropped: list[str]
    clashes: list[str]


def refresh_tables(warehouse: Warehouse, progress: Progress = lambda *_: None) -> Refreshed:
    """The caller holds the warehouse's lock."""
    user_files = dbt_project.user_files(warehouse)
    inputs, last = inputs_now(warehouse, user_files), last_build(warehouse)
    if inputs == last.inputs and last.database == database_stamp(warehouse):
        shutil.rmtree(draft_folder(warehouse), ignore_errors=True)
        return Refreshed(False, set_aside_runs(warehouse), clashes=last.clashes)
    from benchhouse.building.user_models import build_user_models  # DuckDB loads only when there is work for it

    verify_parts(warehouse.lake, load_manifest(warehouse.lake))
    with draft_database(warehouse) as draft:
        earlier = last.made if last.database == database_stamp(warehouse) else None
        ours = build_ours(warehouse, draft.path, earlier, user_files, progress)
        save_set_aside(warehouse, ours.set_aside)
        dropped, failure = ours.dropped, None
        if user_files:
            dropped, failure = build_user_models(warehouse, user_files, ours.clashes, draft.path, progress)
            if any(name.lower() in LATER_TABLES for name in dropped):  # the name is free again
                ours = build_ours(warehouse, draft.path, None, user_files, progress)
        draft.publish()
        stamp = database_stamp(warehouse)
    if failure:
        inputs.user_files = ""  # so that the next build tries them again
    save_last_build(warehouse, LastBuild(inputs, stamp, ours.made, ours.clashes))
    return Refreshed(True, ours.set_aside, failure, dropped, ours.clashes)


def build_ours(
    warehouse: Warehouse, database: Path, earlier: Made | None, user_files: dict[str, bytes], progress: Progress
) -> OurTables:
    """Makes our tables in `database` from the warehouse's lake, and writes nowhere else."""
    import duckdb

    from benchhouse.building.owners import drop_former_tables, note_user_tables
    from benchhouse.runner.connection import connected
    from benchhouse.runner.lake import Lake
    from benchhouse.runner.set_aside import build_tables
    from benchhouse.warehouse.database import explain_open_error

    plan, is_open = load_plan(progress), False
    try:
        with connected(database, database.parent) as db:
            is_open = True
            dropped = [] if user_files else note_user_tables(db, [])
            clashes = make_room(db, user_files)
            plan = plan_around(plan, clashes)
            if not earlier or earlier.plan != plan.key:
                drop_former_tables(db)
            lake = Lake(warehouse.lake, load_manifest(warehouse.lake))
            return OurTables(*build_tables(db, plan, lake, earlier, progress), dropped, clashes)
    except duckdb.Error as error:
        if not is_open and warehouse.database.exists():
            raise explain_open_error(warehouse, error) from error
        raise BenchhouseError(f"the tables could not be written, and stay as they were: {error}") from error
