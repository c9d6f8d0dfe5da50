"""Whole builds, by the real command and by dbt."""

import os
import shutil
import subprocess
import sys

import duckdb
import pytest

import benchhouse
from benchhouse import dbt_project
from benchhouse_ingest.errors import BenchhouseError
from support import cli, write
from support.results import energy_run, llama_log
from support.tables import Tables

LATER_LOG = {"b.yml": llama_log("2026_03_09-10_00_00.1")}


@pytest.fixture(scope="module")
def first_build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first") / "it's [a] warehouse"
    source = write(folder.with_name("results"), energy_run("run") | {"a.yml": llama_log(), "cut.yml": llama_log()[:90]})
    return folder, cli("build", source, "--warehouse", folder)


@pytest.fixture
def built(first_build, tmp_path):
    """A copy of the first build's warehouse, which also shows that one can be moved."""
    return Tables(shutil.copytree(first_build[0], tmp_path / "moved"))


def count_runs(tables):
    return tables.value("select count(*) from dim_runs")


def test_a_build_ends_with_what_was_read_and_what_to_try(first_build):
    _, done = first_build
    assert "4 files (4 new or changed): 3 read, 0 skipped, 1 rejected" in done.stdout
    assert "optimum_benchmark 2, llama_cpp_log 1" in done.stdout
    assert "2 runs (0 failed) and 0 findings" in done.stdout
    assert "benchhouse rank energy --warehouse" in done.stdout
    assert "cut.yml: line 4: the log stops before its timings" in done.stderr


def test_the_database_is_left_alone_when_nothing_changed(first_build):
    folder, _ = first_build
    before = (folder / "benchhouse.duckdb").stat()
    assert "Nothing changed" in cli("build", env={"BENCHHOUSE_WAREHOUSE": str(folder)}).stdout
    assert "strict" in cli("build", "--strict", "-w", folder, status=1).stderr
    after = (folder / "benchhouse.duckdb").stat()
    assert (before.st_ino, before.st_mtime_ns) == (after.st_ino, after.st_mtime_ns)


def test_the_database_stands_alone_and_describes_itself(examples, tmp_path):
    with duckdb.connect(shutil.copy(examples.warehouse.database, tmp_path / "alone.duckdb"), read_only=True) as db:
        assert db.sql("from duckdb_views() where not internal").fetchall() == []
        undescribed = "select table_name, column_name from duckdb_columns() where not internal and schema_name = 'main'"
        assert db.sql(f"{undescribed} and coalesce(comment, '') = ''").fetchall() == []
        assert db.sql(undescribed).fetchall()
        ((tags,),) = db.sql("select tags from duckdb_databases() where database_name = 'alone'").fetchall()
        assert tags["storage_version"].startswith("v1.4.0")


def test_no_example_is_rejected(examples):
    assert examples.rows("from source_files where status = 'rejected'") == []


@pytest.mark.parametrize("warehouse", ["examples", "samples"])
def test_dbt_gives_the_same_tables_types_and_comments_and_its_tests_pass(request, tmp_path, warehouse):
    ours = request.getfixturevalue(warehouse)
    dbts = Tables(tmp_path)
    shutil.copytree(ours.warehouse.lake, dbts.warehouse.lake)
    unit_tests = [] if warehouse == "examples" else ["--exclude-resource-type=unit_test"]
    assert "ERROR=0" in cli("dbt", "build", *unit_tests, "--warehouse", dbts.folder).stdout
    assert dbts.everything() == ours.everything()
    described = """
        select table_name, tables.comment, column_index, column_name, data_type, columns.comment as meaning
        from duckdb_columns() as columns inner join duckdb_tables() as tables using (schema_name, table_name)
        where schema_name = 'main' order by all
    """
    assert dbts.rows(described) == ours.rows(described)


def test_a_build_does_not_start_dbt(built, tmp_path, monkeypatch):
    monkeypatch.setattr(subprocess, "Popen", None)
    benchhouse.build(write(tmp_path / "more", LATER_LOG), warehouse=built.folder)
    assert count_runs(built) == 3


def test_own_tables_and_models_survive_and_readers_are_not_blocked(built, tmp_path):
    with benchhouse.connect(built.folder, read_only=False) as db:
        db.execute("create table mine as select 42 as answer")
    model = "select count(*) as runs from {{ ref('dim_runs') }}"
    write(built.folder, {"models/my_count.sql": model})
    with benchhouse.connect(built.folder) as notebook:
        with pytest.warns(UserWarning, match="cut.yml"):
            database = benchhouse.build(
                write(tmp_path / "more", LATER_LOG | {"cut.yml": llama_log()[:90]}), warehouse=built.folder
            )
        assert notebook.sql("select count(*) from dim_runs").fetchall() == [(2,)]
        with benchhouse.connect(built.folder) as fresh:
            assert fresh.cursor().execute("from my_count, mine").fetchall() == [(3, 42)]
    assert database == built.warehouse.database
    assert (built.folder / "models" / "my_count.sql").read_text() == model


def test_a_deleted_database_is_rebuilt_from_the_lake_alone(built, tmp_path):
    source = write(tmp_path / "more", LATER_LOG)
    cli("ingest", source, "-w", built.folder)
    shutil.rmtree(source)
    built.warehouse.database.unlink()
    shutil.rmtree(built.warehouse.work)
    assert "is gone" in cli("build", "-w", built.folder).stderr
    assert count_runs(built) == 3
    run_id = built.value("select run_id from dim_runs where source_path = 'b.yml'")
    assert "Forgot 1 run." in cli("forget", run_id, "-w", built.folder).stdout
    assert count_runs(built) == 2


def test_a_writer_is_named_and_what_it_committed_survives_its_death(built, tmp_path):
    script = "import sys, duckdb; db = duckdb.connect(sys.argv[1]); db.execute('create table mine as select 1');"
    script += "print(flush=True); sys.stdin.read()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, built.warehouse.database], **pipes) as writer:
        writer.stdout.readline()
        assert (
            f"(PID {writer.pid})"
            in cli("build", write(tmp_path / "more", LATER_LOG), "-w", built.folder, status=1).stderr
        )
        assert f"(PID {writer.pid})" in cli("query", "select 1", "-w", built.folder, status=1).stderr
        writer.kill()
    cli("build", "-w", built.folder)
    assert built.rows("select count(*) as n from mine") == [{"n": 1}]


def test_plain_dbt_works_with_no_warehouse_and_then_ingests_what_is_new(tmp_path):
    checkout = write(tmp_path / "checkout", dbt_project.own_files())

    def dbt_build():
        command = [os.path.join(os.path.dirname(sys.executable), "dbt"), "build", "--exclude-resource-type=unit_test"]
        done = subprocess.run(command, cwd=checkout, capture_output=True, text=True, env=environment)
        assert done.returncode == 0, done.stdout + done.stderr

    environment = {name: value for name, value in os.environ.items() if not name.startswith(("BENCHHOUSE_", "DBT_"))}
    tables = Tables(checkout / "warehouse")
    dbt_build()
    assert count_runs(tables) == 0
    cli("ingest", write(tmp_path / "results", {"a.yml": llama_log()}), cwd=checkout)
    write(tmp_path / "results", LATER_LOG)
    dbt_build()
    assert count_runs(tables) == 2


def test_plain_dbt_stops_before_it_replaces_a_users_table(built, tmp_path):
    with benchhouse.connect(built.folder, read_only=False) as db:
        db.execute("create or replace table mart_results as select 42 as mine")
    done = subprocess.run(
        [os.path.join(os.path.dirname(sys.executable), "dbt"), "run", "--select=mart_results"],
        cwd=write(tmp_path / "checkout", dbt_project.own_files()),
        env=os.environ | {"BENCHHOUSE_WAREHOUSE": str(built.folder)},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, built.value("from mart_results")) == (2, 42)
    assert "would replace your own mart_results" in done.stdout


def test_the_api_refuses_plainly(tmp_path):
    with pytest.raises(BenchhouseError, match="does not exist"):
        benchhouse.build([tmp_path / "missing"], warehouse=tmp_path / "w")
    with pytest.raises(BenchhouseError, match="no warehouse"):
        benchhouse.connect(tmp_path / "w")
    assert list(tmp_path.iterdir()) == []
    assert benchhouse.__all__ == ["build", "connect"]
