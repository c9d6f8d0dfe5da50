"""Runs dbt, always in a process of its own."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from benchhouse.warehouse.folder import WAREHOUSE_VARIABLE, Warehouse
from benchhouse_ingest.outcome import Progress

DATABASE_VARIABLE = "BENCHHOUSE_DATABASE"
# -P keeps the working folder off the import path.
_DBT = [sys.executable, "-P", "-c", "from dbt.cli.main import cli; cli(prog_name='dbt')"]
_RESULT_EVENTS = ("LogModelResult", "LogSeedResult", "LogTestResult")
_CAUSE_EVENTS = ("RunResultError", "RunResultFailure", "MainEncounteredError")


def _environment(warehouse: Warehouse, project: Path, database: Path) -> dict[str, str]:
    """Settings meant for the user's other dbt projects are left out."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("DBT_")}
    return inherited | {
        WAREHOUSE_VARIABLE: str(warehouse.folder),
        DATABASE_VARIABLE: str(database),
        "DBT_PROJECT_DIR": str(project),
        "DBT_PROFILES_DIR": str(project),
        "DO_NOT_TRACK": "1",
    }


def run_dbt(warehouse: Warehouse, project: Path, database: Path, arguments: Sequence[str]) -> int:
    """dbt as the user asked for it, printing to the terminal. Returns its exit status."""
    environment = _environment(warehouse, project, database)
    with subprocess.Popen(
        [*_DBT, *arguments],
        cwd=project,
        env=environment,
        stdin=subprocess.PIPE,
        stdout=None if sys.stdout.isatty() else subprocess.PIPE,  # dbt logs a traceback for each line that nobody reads
        errors="replace",
    ) as process:
        for line in process.stdout or []:
            print(line, end="", flush=True)
        return process.wait()


def run_quietly(
    warehouse: Warehouse, project: Path, database: Path, arguments: Sequence[str], progress: Progress = lambda *_: None
) -> str | None:
    """Returns why dbt failed, if it did."""
    causes: list[str] = []
    other_lines: list[str] = []
    done = 0
    with subprocess.Popen(
        [*_DBT, *arguments, "--log-format=json", "--no-use-colors", "--log-level-file=info"],
        cwd=project,
        env=_environment(warehouse, project, database),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        assert process.stdout is not None
        for line in process.stdout:
            try:
                event = json.loads(line)
                name, message = event["info"]["name"], event["info"]["msg"]
            except (ValueError, LookupError, TypeError):
                other_lines.append(line.rstrip())
                continue
            if name in _RESULT_EVENTS:
                done += 1
                progress("Building your models", done, event["data"].get("total") or event["data"].get("num_models"))
            elif name in _CAUSE_EVENTS:
                causes.append(message.strip())
        status = process.wait()
    return None if status == 0 else "\n".join(causes or other_lines[-5:]) or f"it ended with status {status}"
