"""Has dbt compile our project, and cuts the plan from its manifest."""

import csv
import graphlib
import io
import json
import tempfile
from pathlib import Path
from typing import Any

import duckdb

from benchhouse import dbt_project
from benchhouse.dbt_project.process import run_quietly
from benchhouse.runner.connection import connected
from benchhouse.runner.lake import Lake, rows_query
from benchhouse.runner.plan import DataTest, Model, Plan, plan_key
from benchhouse.runner.steps import create_table
from benchhouse.warehouse.folder import Warehouse
from benchhouse_ingest.errors import BenchhouseError
from benchhouse_ingest.lake.manifest import Manifest
from benchhouse_ingest.sql import sql_text

Node = dict[str, Any]
# An entry's rows in these are written and removed with its rows in a tool's datasets, so those show every change.
_WITH_EACH_ENTRY = ("lake.entries", "lake.runs")


def compile_plan(files: dict[str, bytes]) -> Plan:
    with tempfile.TemporaryDirectory(prefix="benchhouse-compile-") as folder:
        scratch = Warehouse(Path(folder).resolve())
        copy = dbt_project.copy_project(scratch, files)
        arguments = ["compile", "--no-populate-cache", "--exclude=test_type:unit", "--threads=1"]
        if cause := run_quietly(scratch, copy, scratch.database, arguments):
            raise BenchhouseError(f"dbt cannot compile our models, so the tables stay as they were.\n{cause}")
        nodes = json.loads((copy / "target" / "manifest.json").read_bytes())["nodes"]
        plan = _cut(files, nodes)
        _try_without_rows(plan, scratch)
    return plan


def _cut(files: dict[str, bytes], nodes: dict[str, Node]) -> Plan:
    plan = Plan(plan_key(files), {}, [])
    for node in nodes.values():
        if node["resource_type"] == "seed":
            node["depends_on"]["nodes"] = []
            node |= {"language": "sql", "compiled_code": _seed_query(node, files[node["original_file_path"]])}
    order = graphlib.TopologicalSorter({name: sorted(nodes[name]["depends_on"]["nodes"]) for name in sorted(nodes)})
    for node in (nodes[name] for name in order.static_order() if name in nodes):
        refs = sorted(_short_name(name) for name in node["depends_on"]["nodes"])
        _refuse_what_needs_dbt(node)
        if node["resource_type"] == "test":
            plan.tests.append(_test(node, refs))
        else:
            plan.models[node["name"]] = _model(node, refs, plan.models)
    return plan


def _seed_query(node: Node, data: bytes) -> str:
    rows = csv.DictReader(io.StringIO(data.decode()))
    types = node["config"]["column_types"]
    if untyped := set(rows.fieldnames or ()) - types.keys():  # dbt would guess their types
        raise BenchhouseError(f"{node['original_file_path']}: column_types lacks {', '.join(sorted(untyped))}")
    columns = {name: types[name] for name in rows.fieldnames or ()}
    missing = ("", "null")  # as dbt reads a seed
    return rows_query(
        columns, ([None if row[name].lower() in missing else row[name] for name in columns] for row in rows)
    )


def _short_name(unique_id: str) -> str:
    return unique_id.split(".", 2)[2]


def _refuse_what_needs_dbt(node: Node) -> None:
    config = node["config"]
    is_plain_test = config["materialized"] == "test" and node["attached_node"] and config["severity"].lower() == "error"
    has_hooks = config.get("pre-hook") or config.get("post-hook")
    if has_hooks or not (is_plain_test or config["materialized"] in ("table", "ephemeral", "seed")):
        raise BenchhouseError(
            f"{node['original_file_path']}: only tables, ephemeral models, seeds and generic tests run without dbt"
        )


def _model(node: Node, refs: list[str], earlier: dict[str, Model]) -> Model:
    def expanded(names: list[str], field: str) -> list[str]:
        inlined = [name for name in names if name in earlier and earlier[name].kind == "ephemeral"]
        return sorted({*names, *(own for name in inlined for own in getattr(earlier[name], field))} - {*inlined})

    looked_up = node["config"]["meta"].get("looks_up", [])
    if unknown := set(looked_up) - set(refs):
        raise BenchhouseError(f"{node['original_file_path']}: it does not read {', '.join(sorted(unknown))}")
    return Model(
        name=node["name"],
        path=node["original_file_path"],
        kind="ephemeral" if node["config"]["materialized"] == "ephemeral" else node["language"],
        schema=node["schema"],
        code=node["compiled_code"],
        refs=refs,
        inputs=expanded(refs, "inputs"),
        rows_from=expanded([name for name in refs if name not in looked_up], "rows_from"),
        watched=expanded([name for name in refs if name not in looked_up or name not in _WITH_EACH_ENTRY], "watched"),
        by_run=node["config"]["meta"].get("by_run", False),
        comments=_comments(node),
    )


def _comments(node: Node) -> str:
    wanted, relation = node["config"]["persist_docs"], node["relation_name"]
    described = {f"table {relation}": node["description"]} if wanted.get("relation") else {}
    if wanted.get("columns"):
        described |= {f'column {relation}."{name}"': own["description"] for name, own in node["columns"].items()}
    return "".join(f"comment on {what} is {sql_text(text)};" for what, text in described.items())


def _test(node: Node, refs: list[str]) -> DataTest:
    kind, model = node["test_metadata"]["name"], _short_name(node["attached_node"])
    if kind == "unique_grain":
        grain = node["test_metadata"]["kwargs"]["columns"]
        by_run, fault = "run_id" in grain, f"it gives {model} several rows for one {' and '.join(grain)}"
    else:
        by_run, fault = kind in ("not_null", "accepted_values"), f"it fails {kind} of {model}.{node['column_name']}"
    return DataTest(node["name"], model, node["compiled_code"], refs, by_run, fault)


def _try_without_rows(plan: Plan, scratch: Warehouse) -> None:
    """Notes each model's columns, and whether it has rows although all its inputs are empty."""
    with connected(None, scratch.work) as db:
        Lake(scratch.lake, Manifest()).attach(db)
        for model in plan.models.values():
            try:
                if create_table(db, model, model.relation):
                    model.rows_from = []
            except duckdb.Error as error:
                raise BenchhouseError(f"{model.path} cannot be built: {error}") from error
            table = db.execute(f"truncate {model.relation}").sql(f"from {model.relation}")
            model.columns = dict(zip(table.columns, map(str, table.types), strict=True))
