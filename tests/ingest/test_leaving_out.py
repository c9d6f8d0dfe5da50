"""`forget`, and `exclude:` in benchhouse.yml."""

import shutil

import pytest

from support import write
from support.lakes import CASES, Lake, bandwidth, case
from support.results import llama_log

LOGS = {f"{name}.yml": llama_log(f"2026_03_0{day}-10_00_00.1") for day, name in enumerate(["a", "warmup/b", "c"], 1)}


def test_a_forgotten_run_stays_out_of_a_file_that_grows_and_moves(tables, tmp_path):
    source = case("forgotten-run-returns", tmp_path)
    lake = Lake(tables, source).read()
    lake.forget("23ff49ff13c49a89")
    table = (source / "emissions.csv").read_text() + (CASES / "forgotten-run-returns" / "next-row.txt").read_text()
    write(source, {"emissions.csv": table})
    assert (len(lake.read().runs()), lake.ingested.forgotten) == (2, 1)
    (source / "emissions.csv").rename(source / "all.csv")
    assert (len(lake.read().runs()), lake.ingested.forgotten) == (2, 1)
    assert "23ff49ff13c49a89" in lake.read(source / "all.csv", restore=True).runs()


@pytest.mark.parametrize("target", ["results/a.csv", "results"])
def test_a_forgotten_path_stays_out_when_it_moves(tables, tmp_path, target):
    lake = Lake(tables, write(tmp_path / "results", {"a.csv": bandwidth(1, 2)})).read()
    lake.forget(tmp_path / target)
    lake.root = lake.root.rename(tmp_path / "renamed")
    assert (lake.read().runs(), lake.ingested.forgotten) == ({}, 1)
    write(lake.root, {"a.csv": bandwidth(1, 2, 3)})
    assert lake.read().runs() == {}, "its id has changed, but it is the same run"
    write(lake.root, {"a.csv": bandwidth(4, 5)})
    assert lake.read().files() == ["a.csv"]


def test_a_copy_that_was_kept_can_move_while_the_forgotten_one_stays_out(tables, tmp_path):
    lake = Lake(tables, write(tmp_path, {"old/a/x.yml": llama_log(), "old/b/x.yml": llama_log()})).read()
    lake.forget(tmp_path / "old/a")
    (tmp_path / "old").rename(tmp_path / "new")
    assert lake.read().files() == ["new/b/x.yml"]


def test_forgetting_a_source_that_is_gone_keeps_nothing_out_of_its_new_place(tables, tmp_path):
    lake = Lake(tables, write(tmp_path / "old", LOGS)).read()
    other = write(tmp_path / "other", {"x.csv": bandwidth(1, 2)})
    new = lake.root.rename(tmp_path / "new")
    lake.read(other).forget(tmp_path / "old")
    assert len(lake.read(new).runs()) == 4


def test_restoring_keeps_the_other_runs_of_a_file_that_is_gone(tables, tmp_path):
    lake = Lake(tables, case("forgotten-run-returns", tmp_path)).read()
    lake.forget("23ff49ff13c49a89")
    (lake.root / "emissions.csv").unlink()
    lake.read().read(restore=True)
    assert tables.refresh().value("select count(*) from dim_runs") == 1


def test_an_exclusion_gives_its_reason_until_its_line_is_taken_out(tables, tmp_path):
    ids = {files[0]: run_id for run_id, files in Lake(tables, write(tmp_path, LOGS)).read().runs().items()}
    shutil.copy(tmp_path / "c.yml", tmp_path / "warmup/c.yml")
    rules = f'exclude:\n- {{run: {ids["a.yml"]}, reason: Shared GPU}}\n- {{files: "warmup/**", reason: Cold caches}}'
    reasons = "select excluded_reason from dim_runs order by started_at"
    assert tables.build(write(tmp_path, {"benchhouse.yml": rules})).column(reasons) == [
        "Shared GPU",
        "Cold caches",
        None,
    ]
    assert tables.ingested.tally.notes == []
    assert tables.column("select run_id from mart_findings where check_name = 'excluded_copy'") == [ids["c.yml"]]
    assert tables.build(write(tmp_path, {"benchhouse.yml": "exclude:"})).column(reasons) == [None] * 3


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("{run: 0123456789012345, reason: x}", "no run below this folder has the id 0123456789012345"),
        ("{run: 12345678901234e5, reason: x}", "no run below this folder has the id 12345678901234e5"),
        ("{files: [a.yml, cold/**], reason: x}", "no file with a run matches cold/**"),
        ("{files: a.yml}", "in rule 1 under exclude, a reason is required"),
        ("{files: a.yml, reason: too hot, too slow}", "put a reason that has a comma in quotes"),
        ("{run: 23ff, reason: x}", "'23ff' is no run id"),
        ("{reason: x}", "give either run or files"),
        ("a.yml", "write {run: ID, reason: TEXT}"),
    ],
)
def test_a_rule_that_is_wrong_or_does_nothing_is_reported(tables, tmp_path, rule, message):
    write(tmp_path, {"results/a.yml": llama_log(), "benchhouse.yml": f"exclude: [{rule}]"})
    tally = Lake(tables, tmp_path / "results").read().ingested.tally
    ((_, said),) = tally.notes + tally.rejections
    assert message in said
