"""What happens to a command whose reader has left, or cannot show a character."""

import os
import subprocess

import duckdb
import pytest

from benchhouse.output import write_relation
from benchhouse.output.streams import standard_streams
from support import COMMAND, cli, write
from support.benchmark_files import around, bench_json, bench_test


@pytest.fixture
def unread():
    """A pipe after `head` has ended."""
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "w") as stream:
        yield stream


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    files = {"base.json": bench_json(bench_test(around(100))), "new.json": bench_json(bench_test(around(90)))}
    monkeypatch.chdir(write(tmp_path, files))
    monkeypatch.delenv("BENCHHOUSE_WAREHOUSE", raising=False)
    (tmp_path / "warehouse").mkdir()
    duckdb.connect(tmp_path / "warehouse" / "benchhouse.duckdb").close()


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["query", "select 1"], 0),
        (["query", "from range(100_000)", "-f", "markdown"], 0),
        (["query", "select 1", "-f", "parquet", "-o", "/dev/stdout"], 0),
        (["--help"], 0),
        (["compare", "base.json", "new.json", "--fail-on-regression"], 3),
    ],
)
def test_a_reader_that_has_seen_enough_changes_no_status(unread, arguments, status):
    done = subprocess.run([*COMMAND, *arguments], stdout=unread, stderr=subprocess.PIPE, text=True, check=False)
    assert done.returncode == status
    assert [line for line in done.stderr.splitlines() if not line.startswith("Building tables")] == []


def test_a_build_goes_on_when_nobody_reads_its_progress(command, unread, tmp_path, monkeypatch):
    monkeypatch.setattr("benchhouse.output.terminal._SECONDS_BETWEEN_LINES", 0)
    monkeypatch.setattr("sys.stderr", unread)
    monkeypatch.setattr("sys.stdout", None)  # as after >&-
    command("ingest", "base.json")
    assert list(tmp_path.glob("warehouse/lake/runs/*.parquet"))


def test_rows_that_nobody_reads_are_not_written(unread, monkeypatch):
    monkeypatch.setattr("sys.stdout", unread)
    last_fails = "select to_years(if(range = 99_999, 100_000_000, 1)) from range(100_000)"
    with standard_streams():
        write_relation(duckdb.sql(last_fails), "csv", None)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="the system has no /dev/full")
def test_a_full_disk_is_still_a_failure(command, monkeypatch):
    with open("/dev/full", "w") as full:
        monkeypatch.setattr("sys.stdout", full)
        assert "No space left" in command("query", "select 1", status=1).err


def test_a_character_that_the_terminal_lacks_is_escaped():
    done = cli("query", "select chr(233) as a", "-f", "csv", env={"PYTHONIOENCODING": "ascii"})
    assert done.stdout == "a\n\\xe9\n"
