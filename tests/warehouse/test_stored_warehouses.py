"""What a release stored must open in every later one. Never edit or remake a folder of stored/."""

import json
import shutil
from pathlib import Path

import pytest

from benchhouse_ingest.lake.manifest import load_manifest
from benchhouse_ingest.lake.schema import all_datasets, sql_columns
from benchhouse_ingest.lake.views import scan
from support import ROOT, write
from support.lakes import Lake
from support.results import llama_log
from support.tables import Tables

STORED = sorted(path for path in (Path(__file__).parent / "stored").iterdir() if path.is_dir())


@pytest.fixture(scope="module", params=STORED, ids=lambda path: path.name)
def stored(request, tmp_path_factory):
    tables = Tables(tmp_path_factory.mktemp("stored"))
    shutil.copytree(request.param / "lake", tables.warehouse.lake)
    return tables.refresh(), json.loads((request.param / "answers.json").read_text())


def test_every_stored_column_keeps_its_name_and_type(stored):
    tables, _ = stored
    parts = list(tables.warehouse.lake.glob("*/*.parquet"))
    assert len(parts) > 30
    for part in parts:
        written = tables.rows(f"describe from {scan([part])}")
        known = sql_columns(all_datasets()[part.parent.name])
        assert {row["column_name"]: row["column_type"].lower() for row in written}.items() <= known.items()


def test_every_public_column_is_still_there(stored):
    tables, answers = stored
    columns = tables.column("select table_name || '.' || column_name from duckdb_columns() where schema_name = 'main'")
    assert {f"{table}.{column}" for table, names in answers["columns"].items() for column in names} <= set(columns)


def test_the_lake_alone_gives_its_runs_and_numbers(stored):
    tables, answers = stored
    assert set(tables.column("select run_id from dim_runs")) == set(answers["run_ids"])
    for query, value in answers["values"].items():
        assert tables.value(query) == pytest.approx(value), query


def test_it_takes_new_files_and_knows_its_own_again(stored, tmp_path):
    """The lake was made from these examples, so a new run here means that a run_id has changed."""
    tables, answers = stored
    later = Tables(shutil.copytree(tables.folder, tmp_path / "later")).build(ROOT / "examples")
    fresh = set(Tables(tmp_path / "fresh").build(ROOT / "examples").column("select run_id from dim_runs"))
    assert set(later.column("select run_id from dim_runs")) == fresh >= set(answers["run_ids"])


def test_merging_parts_does_not_claim_that_old_runs_have_all_settings(tables, tmp_path):
    shutil.copytree(STORED[0] / "lake", tables.warehouse.lake)
    lake = Lake(tables, tmp_path)
    ((old,),) = lake.rows("select count(*) from runs")
    for day in range(1, 8):
        write(tmp_path, {f"{day}.yml": llama_log(f"2026_01_0{day}-10_00_00.1")})
        lake.read()
    assert len(load_manifest(lake.path).parts["runs"]) == 1
    assert lake.rows("select count(*), has_all_settings from runs group by all") == [(7, True), (old, None)]
