"""A slip of the hand gives one line that names it, or works."""

import os
import shlex
import tempfile
from unittest.mock import Mock

import duckdb
import pytest

import benchhouse
from benchhouse_ingest.errors import UsageError
from benchhouse_ingest.lake.views import scan
from support import write
from support.results import llama_log

LATIN = os.fsdecode(b"caf\xe9")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Some results, and a warehouse that has none of our tables."""
    monkeypatch.chdir(write(tmp_path, {"in/a.yml": llama_log(), "file": "text"}))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("BENCHHOUSE_WAREHOUSE", raising=False)
    (tmp_path / "loop").symlink_to("loop")
    (tmp_path / "warehouse" / "lake").mkdir(parents=True)
    duckdb.connect(tmp_path / "warehouse" / "benchhouse.duckdb").close()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        *[
            (f"{start} ~nobody9/x", "no user's home")
            for start in ("status -w", "report -o", "report --figures", "formats -o", "scope new -f", "ingest", "show")
        ],
        ("compare in ~nobody9/x", "no user's home"),
        *[(f"{start} {LATIN}", "not UTF-8") for start in ("ingest in -w", "forget", "query", "tables", "compare in")],
        (f"ingest in -l team={LATIN}", "not UTF-8"),
        (f"scope new --tag {LATIN}", "not UTF-8"),
        *[(f"{start} ''", "empty") for start in ("ingest", "ingest in -w", "formats -o", "show", "compare in")],
        ("ingest in -w file", "a warehouse is a folder"),
        ("ingest in -w file/w", "Not a directory"),
        ("formats -o in", "names a folder"),
        ("formats -o loop", "symbolic links"),
    ],
)
def test_a_wrong_argument_gets_one_line_and_leaves_nothing_behind(command, tmp_path, words, cause):
    before = set(tmp_path.iterdir())
    (line,) = command(*shlex.split(words), status=2).err.splitlines()
    assert cause in line
    assert set(tmp_path.iterdir()) == before


@pytest.mark.parametrize(
    ("name", "cause"), [("~nobody9/w", "no user's home"), (LATIN, "not UTF-8"), ("loop", "folder")]
)
def test_python_and_the_environment_are_checked_too(monkeypatch, name, cause):
    with pytest.raises(UsageError, match=cause):
        benchhouse.build("in", warehouse=name)
    monkeypatch.setenv("BENCHHOUSE_WAREHOUSE", name)
    with pytest.raises(UsageError, match=cause):
        benchhouse.connect()


def test_labels_sources_and_folders_must_be_utf8(command, tmp_path, monkeypatch):
    with pytest.raises(UsageError, match="not UTF-8"):
        benchhouse.build("in", labels={"team": LATIN})
    with pytest.raises(UsageError, match="not UTF-8"):
        benchhouse.build(LATIN)
    (tmp_path / LATIN).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / LATIN))
    assert "not UTF-8" in command("compare", "in", "in", status=2).err
    monkeypatch.chdir(LATIN)
    assert "not UTF-8" in command("ingest", "../in", status=2).err


def test_a_tilde_is_the_home_folder_unless_it_is_a_name(command, tmp_path):
    command("formats", "--output=~/a.csv")
    assert (tmp_path / "home" / "a.csv").exists()
    (tmp_path / "in").rename("~old")
    command("ingest", "~old", "-w", "./~new")
    assert (tmp_path / "~new" / "lake").is_dir()


@pytest.mark.parametrize("name", ["w*", "w [old]", "w\\*"])
def test_a_folders_name_is_no_pattern(tmp_path, name):
    (tmp_path / os.fsdecode(b"w\xe9")).mkdir()
    for own in (name, "w o"):
        duckdb.sql("select $name", params={"name": own}).write_parquet("part.parquet")
        write(tmp_path, {f"{own}/part.parquet": (tmp_path / "part.parquet").read_bytes()})
    assert duckdb.sql(f"from {scan([tmp_path / name / 'part.parquet'])}").fetchall() == [(name,)]


@pytest.mark.parametrize(
    ("value", "output_format"),
    [
        *[("[interval 100000000 year]", name) for name in ("table", "csv", "json", "markdown")],
        ("(repeat('[', 5000) || repeat(']', 5000))::json", "json"),
    ],
)
def test_a_value_that_python_cannot_hold_is_named(command, value, output_format):
    assert "Cast it to varchar" in command("query", f"select {value}", f"--format={output_format}", status=1).err


@pytest.mark.parametrize(
    "words",
    ["rank energy", "frontier", "scaling", "changes", "plans", "predictions", "status", "show abcd", "compare a b"],
)
def test_tables_of_another_release_ask_for_a_build(command, words):
    assert "Run `benchhouse build`" in command(*words.split(), status=1).err


def test_an_empty_figure_is_unknown(command, examples):
    assert "no figure ''" in command("rank", "energy", "--by=", "-w", examples.folder, status=2).err


def test_ctrl_c_in_a_query_gives_no_traceback_but_a_bug_does(command, monkeypatch):
    errors = [RuntimeError("Query interrupted"), RuntimeError("a bug")]  # the first is DuckDB's
    monkeypatch.setattr("benchhouse.output.write_relation", Mock(side_effect=errors))
    command("query", "select 1", status=130)
    with pytest.raises(RuntimeError, match="a bug"):
        command("query", "select 1")
