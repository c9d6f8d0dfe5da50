import json
import subprocess
import sys

import pytest

from support import cli, write
from support.results import energy_run, llama_log
from support.tables import Tables


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    source = write(tmp_path_factory.mktemp("results"), energy_run("run") | {"a.yml": llama_log(), "notes.txt": "?"})
    return Tables(tmp_path_factory.mktemp("small")).build(source, team="serving")


def test_query_gives_json_with_nulls_and_nested_settings(small):
    sql = "select model, hardware, labels, 'nan'::double as odd from dim_runs order by model"
    assert json.loads(cli("query", sql, "--format", "json", "-w", small.folder).stdout) == [
        {"model": "acme/small", "hardware": "Fictional G1", "labels": {"team": "serving"}, "odd": None},
        {"model": "tiny-7b", "hardware": None, "labels": {"team": "serving"}, "odd": None},
    ]


def test_query_imports_neither_dbt_nor_the_readers(small):
    arguments = ["-X", "importtime", "-m", "benchhouse", "query", "select 1", "-w", small.folder]
    imported = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True).stderr
    names = {line.rpartition("|")[2].strip() for line in imported.splitlines()}
    assert "duckdb" in names
    assert not names & {"dbt", "pyarrow", "altair", "huggingface_hub", "benchhouse_ingest.readers"}


def test_show_finds_a_run_by_the_start_of_its_id(small):
    run_id = small.value("select run_id from dim_runs where format = 'llama_cpp_log'")
    shown = cli("show", run_id[:8], "-w", small.folder).stdout
    assert run_id in shown
    assert "fct_throughput" in shown
    assert "fct_energy" not in shown


def test_status_tables_and_formats(small):
    status = cli("status", "-w", small.folder).stdout
    assert "team=serving" in status
    assert "2 runs" in status
    listed = json.loads(cli("tables", "-f", "json", "-w", small.folder).stdout)
    assert {row["table"]: row["rows"] for row in listed}["dim_runs"] == 2
    assert "gpu_energy_wh" in cli("tables", "FCT_ENERGY", "-w", small.folder).stdout
    assert "optimum_benchmark" in cli("formats").stdout


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["query", "from nowhere"], 1, "benchhouse tables"),
        (["query", "selec 1"], 1, "selec"),
        (["query", "drop table dim_runs"], 1, "read-only"),
        (["query", " "], 2, "empty"),
        (["query", "select 1", "--format", "parquet"], 2, "--output"),
        (["query", "select 1", "--format", "xml"], 2, "xml"),
        (["tables", "nowhere"], 1, "dim_runs"),
        (["show", "nowhere.json"], 1, "neither a file nor a run id"),
        (["show", "0000000000000000"], 1, "no run"),
        (["forget", "nowhere"], 1, "no run id or path"),
        (["build", "nowhere"], 1, "does not exist"),
        (["build", "--label", "a=b"], 2, "give the source"),
        (["build", ".", "--label", "hardware"], 2, "KEY=VALUE"),
        (["ingest", ".", "--jobs", "0"], 2, "--jobs"),
        (["ingest"], 2, "SOURCE"),
    ],
)
def test_a_mistake_gets_a_plain_message(small, tmp_path, arguments, status, message):
    done = cli(*arguments, "--warehouse", small.folder, status=status, cwd=tmp_path)
    assert message in done.stderr
    assert done.stdout == ""


def test_with_no_warehouse_commands_say_how_to_make_one(tmp_path):
    for command in (["build"], ["status"], ["query", "select 1"], ["dbt", "ls"], ["forget", "x"]):
        assert "benchhouse build FOLDER" in cli(*command, status=1, cwd=tmp_path).stderr
    assert list(tmp_path.iterdir()) == []


def test_rejections_are_a_warning_unless_strict_or_nothing_was_read(tmp_path):
    source = write(tmp_path / "results", {"cut.yml": llama_log()[:90], "notes.txt": "?"})
    done = cli("ingest", source, status=1, cwd=tmp_path)
    assert "nothing could be read" in done.stderr
    assert "cut.yml" in done.stderr
    write(source, {"a.yml": llama_log()})
    assert "cut.yml" in cli("ingest", source, cwd=tmp_path).stderr
    assert "cut.yml" in cli("ingest", source, "--strict", status=1, cwd=tmp_path).stderr


def test_a_file_name_cannot_steer_the_terminal(tmp_path):
    source = write(tmp_path / "results", {"\x1b[2J.yml": llama_log()[:90], "a.yml": llama_log()})
    assert "\\x1b[2J.yml" in cli("ingest", source, cwd=tmp_path).stderr
