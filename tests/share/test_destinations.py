"""Where `export` and `report` refuse to write."""

import pytest

from support import write

WAREHOUSE = {"w/benchhouse.duckdb": "tables", "w/lake/manifest.json": "lake", "w/lake/runs/part": "runs"}


@pytest.mark.parametrize("command", [["export"], ["report", "-o"], ["report", "--figures"]], ids=" ".join)
@pytest.mark.parametrize(
    ("destination", "cause"),
    [
        ("~nobody9/x", "~nobody9, which is no user's home folder"),
        ("w/benchhouse.duckdb", "own database"),
        ("w/benchhouse.duckdb.wal", "own database"),
        ("w/lake", "lake"),
        ("w/lake/runs/part", "lake"),
        ("link/new", "lake"),
    ],
)
def test_a_wrong_place_is_named_in_one_line(run, tmp_path, monkeypatch, command, destination, cause):
    monkeypatch.chdir(write(tmp_path, WAREHOUSE))
    (tmp_path / "link").symlink_to("w/lake/runs")
    before = sorted(tmp_path.rglob("*"))
    (line,) = run(*command, destination, "-w", "w", status=2).err.splitlines()
    assert cause in line
    assert sorted(tmp_path.rglob("*")) == before
