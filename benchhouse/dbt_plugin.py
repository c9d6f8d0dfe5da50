"""Gives dbt the lake. Under plain `dbt build`, it first makes the warehouse and ingests what is new."""

import os
import sys
import threading
from contextlib import ExitStack
from typing import Any

import duckdb
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt.flags import get_flags
from dbt_common.exceptions import DbtRuntimeError

from benchhouse.building.clashes import clashing_tables
from benchhouse.building.last_build import set_aside_runs
from benchhouse.building.left_out import ingest_warnings
from benchhouse.dbt_project.process import DATABASE_VARIABLE
from benchhouse.runner.lake import Lake
from benchhouse.warehouse.folder import Warehouse
from benchhouse_ingest.errors import BenchhouseError
from benchhouse_ingest.ingest import ingest
from benchhouse_ingest.lake.manifest import load_manifest, verify_parts

_held_until_exit = ExitStack()
_locked: set[Warehouse] = set()


class Plugin(BasePlugin):
    def initialize(self, plugin_config: dict[str, Any]) -> None:
        self._warehouse, self._builds_in_place = Warehouse.at(), False
        if DATABASE_VARIABLE in os.environ:  # benchhouse started dbt, and holds the lock
            threading.Thread(target=_exit_with_parent, daemon=True).start()
            return
        try:
            if self._warehouse not in _locked:
                _held_until_exit.enter_context(self._warehouse.locked(_warn))
                _locked.add(self._warehouse)
            lake = self._warehouse.lake
            command = str(get_flags().WHICH)  # type: ignore[no-untyped-call]
            self._builds_in_place = command in ("build", "run")
            if self._builds_in_place and load_manifest(lake).sources:
                for line in ingest_warnings(ingest(lake)):
                    _warn(line)
            verify_parts(lake, load_manifest(lake))
        except (BenchhouseError, OSError) as error:
            raise DbtRuntimeError(str(error)) from error

    def configure_connection(self, conn: duckdb.DuckDBPyConnection) -> None:
        if self._builds_in_place and (clashes := clashing_tables(conn)):
            raise DbtRuntimeError(f"plain dbt would replace your own {clashes[0]}. Rename it, or use `benchhouse dbt`")
        lake = self._warehouse.lake
        Lake(lake, load_manifest(lake), set_aside_runs(self._warehouse)).attach(conn)


def _warn(line: str) -> None:
    print(line, file=sys.stderr)


def _exit_with_parent() -> None:
    """Standard input closes when benchhouse dies. dbt must not then go on writing without the lock."""
    while os.read(0, 1024):
        pass
    os._exit(1)
