"""Builds tables by running the SQL that dbt compiled, which takes a second where dbt takes ten.

The models are compiled once for each state of the project. test_build.py checks that dbt gives the same tables.
"""

import functools
import graphlib
import json
import shutil
import subprocess
from pathlib import Path

import duckdb
import filelock

from benchhouse import project
from benchhouse.dbt_process import run_dbt
from benchhouse.warehouse import Warehouse
from benchhouse_ingest.ingest import ingest
from benchhouse_ingest.lake.manifest import load_manifest
from benchhouse_ingest.lake.views import attach_lake, sql_text
from support import ROOT


@functools.cache
def compiled_nodes():
    """The models and data tests, each after what it depends on."""
    scratch = Warehouse(ROOT / "target" / "quick-build")
    scratch.work.mkdir(parents=True, exist_ok=True)
    files = project.own_files()
    saved = scratch.folder / f"{project.digest(files)}.json"
    with filelock.FileLock(scratch.folder / "lock"):
        if not saved.exists():
            folder = project.copy_project(scratch, files)
            arguments = ["compile", "--quiet", "--no-populate-cache", "--exclude=test_type:unit"]
            if run_dbt(scratch, folder, scratch.database, arguments) != 0:
                raise subprocess.SubprocessError("the dbt project does not compile")
            for earlier in scratch.folder.glob("*.json"):
                earlier.unlink()
            shutil.copy(folder / "target" / "manifest.json", saved)
        nodes = json.loads(saved.read_text())["nodes"]
    order = graphlib.TopologicalSorter({name: node["depends_on"]["nodes"] for name, node in nodes.items()})
    return [nodes[name] for name in order.static_order() if name in nodes]


class Tables:
    """A warehouse that commands can read too: give them `--warehouse tables.folder`."""

    def __init__(self, folder):
        self.warehouse = Warehouse(Path(folder))
        self.folder = self.warehouse.folder

    def build(self, *sources, **labels):
        self.ingested = ingest(self.warehouse.lake, [str(source) for source in sources], labels)
        return self.refresh()

    def refresh(self):
        self.warehouse.database.unlink(missing_ok=True)
        with duckdb.connect() as db:
            db.execute(f"attach {sql_text(self.warehouse.database)} as benchhouse; use benchhouse")
            db.execute("create schema internal")
            attach_lake(db, self.warehouse.lake, load_manifest(self.warehouse.lake))
            for node in compiled_nodes():
                try:
                    _run(db, node)
                except duckdb.Error as error:
                    raise AssertionError(f"{node['name']}: {error}") from None
        return self

    def rows(self, query, *parameters):
        with duckdb.connect() as db:
            db.execute(f"attach {sql_text(self.warehouse.database)} as benchhouse (read_only); use benchhouse")
            result = db.execute(query, parameters)
            names = [column[0] for column in result.description]
            return [dict(zip(names, row, strict=True)) for row in result.fetchall()]

    def row(self, query, *parameters):
        (only,) = self.rows(query, *parameters)
        return only

    def column(self, query, *parameters):
        return [next(iter(row.values())) for row in self.rows(query, *parameters)]

    def value(self, query, *parameters):
        (only,) = self.column(query, *parameters)
        return only

    def everything(self):
        """Every public table as text, to compare two warehouses. Sums may differ in their last digits."""

        def text(row):
            return str([f"{value:.10g}" if isinstance(value, float) else value for value in row.values()])

        names = self.column("select table_name from duckdb_tables() where schema_name = 'main'")
        return {name: sorted(map(text, self.rows(f"from {name}"))) for name in names}


def _run(db, node):
    code = node.get("compiled_code")
    if node["resource_type"] == "test":
        failures = db.execute(code).fetchall()
        assert not failures, f"{node['name']} fails on {failures[:3]}"
    elif node["language"] == "python":
        scope = {}
        exec(code, scope)
        db.register("python_result", scope["model"](scope["dbtObj"](lambda name: db.sql(f"from {name}")), db))
        db.execute(f"create table {node['relation_name']} as from python_result")
    elif node["config"]["materialized"] != "ephemeral":
        db.execute(f"create table {node['relation_name']} as (\n{code}\n)")
