"""Runs int_resolved_names alone, on made-up runs, so that hundreds of spellings take one query."""

import json

import duckdb

from benchhouse.runner.lake import rows_query
from benchhouse.runner.plan import load_plan
from benchhouse_ingest.lake.schema import all_datasets, sql_columns

RUN = {"model": None, "hardware": None, "named_path": "results/out.json", "format": "some_tool", "settings": {}}
_GIVEN = {
    "int_names": "select record_id, model, hardware from runs",
    "int_entries": "select record_id, entry_id, format, named_path, true as is_chosen from runs",
    "lake.runs": "select entry_id, settings from runs",
    "int_formats": "select 'host_test' as format, true as measures_the_host",
    "int_setting_roles": "select 'one_tool some_tool' as format, 'weights.scheme' as setting, "
    "'quantization' as stands_for",
}


def resolving_query(db):
    """Makes the model's inputs from the table `runs`, and gives its SQL."""
    plan = load_plan()
    resolved = plan.models["int_resolved_names"]
    db.execute("attach ':memory:' as lake; attach ':memory:' as benchhouse; create schema benchhouse.internal")
    for name in resolved.inputs:
        model = plan.models.get(name)
        columns = model.columns if model else sql_columns(all_datasets()[name.removeprefix("lake.")])
        db.execute(f"create table {plan.relation(name)} as {rows_query(columns, [])}")
        if rows := model.code if model and model.path.startswith("seeds/") else _GIVEN.get(name):
            db.execute(f"insert into {plan.relation(name)} by name {rows}")
    return resolved.code


def resolve(runs):
    """A row for each run, which is given by the fields in which it differs from RUN."""
    columns = {"record_id": "varchar", "entry_id": "bigint"} | dict.fromkeys(RUN, "varchar")
    rows = [
        [str(index), index, *(RUN | run | {"settings": json.dumps(run.get("settings", {}))}).values()]
        for index, run in enumerate(runs)
    ]
    with duckdb.connect() as db:
        db.execute(f"create table runs as {rows_query(columns, rows)}")
        result = db.sql(resolving_query(db)).order("record_id::integer")
        return [dict(zip(result.columns, row, strict=True)) for row in result.fetchall()]
