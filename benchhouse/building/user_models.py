"""What goes through dbt itself: the user's own models, which may use any Jinja, and `benchhouse dbt`."""

import json
import re
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

import duckdb

from benchhouse import dbt_project
from benchhouse.building.clashes import clash_warnings, make_room, project_around
from benchhouse.building.owners import note_user_tables, user_tables
from benchhouse.dbt_project.process import run_dbt, run_quietly
from benchhouse.runner.connection import connected
from benchhouse.warehouse.database import explain_open_error
from benchhouse.warehouse.folder import Warehouse
from benchhouse.warehouse.swap import draft_database
from benchhouse_ingest.lake.manifest import load_manifest, verify_parts
from benchhouse_ingest.outcome import Progress

_WRITING_COMMANDS = ("build", "run", "seed", "snapshot", "run-operation", "retry", "clone")
_RESULTS = "target/run_results.json"


def build_user_models(
    warehouse: Warehouse, files: dict[str, bytes], clashes: Sequence[str], database: Path, progress: Progress
) -> tuple[list[str], str | None]:
    """Adds their tables to `database`. Returns the tables that it dropped, and the cause if a model or test failed.

    After a failure, `database` is as it was.
    """
    progress("Building your models", 0, None)
    trial = database.parent / "user" / database.name
    trial.parent.mkdir()
    shutil.copy(database, trial)
    folder = dbt_project.copy_project(warehouse, project_around(dbt_project.own_files(), clashes) | files)
    (folder / _RESULTS).unlink(missing_ok=True)
    arguments = ["build", "--exclude-resource-type=unit_test", f"--select=package:{dbt_project.USER_PACKAGE}"]
    if cause := run_quietly(warehouse, folder, trial, arguments, progress):
        cause = re.sub(r"(?<![\w/])(?=(?:models|macros|seeds)/)", lambda _: f"{warehouse.folder}/", cause)
        return [], f"our tables are up to date, but your models failed, so their tables stay as they were.\n{cause}"
    with connected(trial, trial.parent) as db:
        dropped = note_user_tables(db, _made_by_user(folder))
    trial.replace(database)
    return dropped, None


def run_dbt_command(warehouse: Warehouse, arguments: Sequence[str], tell: Callable[[str], None]) -> int:
    """Any dbt command, as safe as a build: the database is replaced only if a command that writes succeeds."""
    verify_parts(warehouse.lake, load_manifest(warehouse.lake))
    files = dbt_project.user_files(warehouse)
    with draft_database(warehouse) as draft:
        try:
            with connected(draft.path if draft.path.exists() else None, draft.path.parent) as db:
                clashes = make_room(db, files)
        except duckdb.Error as error:
            raise explain_open_error(warehouse, error) from error
        for line in clash_warnings(clashes):
            tell(line)
        folder = dbt_project.copy_project(warehouse, project_around(dbt_project.own_files(), clashes) | files)
        status = run_dbt(warehouse, folder, draft.path, arguments)
        if status == 0 and draft.path.exists() and any(word in _WRITING_COMMANDS for word in arguments):
            with connected(draft.path, draft.path.parent) as db:
                note_user_tables(db, user_tables(db) | _made_by_user(folder))
            draft.publish()
    return status


def _made_by_user(folder: Path) -> set[str]:
    """By the results of the last dbt command. A snapshot is history that cannot be made again, so it is left out."""
    results = json.loads((folder / _RESULTS).read_bytes())["results"] if (folder / _RESULTS).exists() else []
    theirs = re.compile(rf"(model|seed)\.{dbt_project.USER_PACKAGE}\.")
    made = [result["unique_id"] for result in results if theirs.match(result["unique_id"])]
    # A seed's result does not name its table.
    nodes = json.loads((folder / "target" / "manifest.json").read_bytes())["nodes"] if made else {}
    return {relation for name in made if (relation := nodes.get(name, {}).get("relation_name"))}
