"""Files and folders that move, also while they are still written."""

import shutil

import pytest

from benchhouse_ingest.lake.manifest import load_manifest
from support import ROOT, write
from support.lakes import Lake, bandwidth, case
from support.results import energy_config, energy_run, llama_log, timings
from support.tables import Tables

DATED = "runs/text_classification/g1/acme/small/2026-03-01-09-00-00"


@pytest.fixture
def lake(tables, tmp_path):
    return Lake(tables, tmp_path)


def logs(*paths):
    return {path: llama_log(f"2026_03_{day:02}-10_00_00.1") for day, path in enumerate(paths, 1)}


def test_a_label_ends_when_its_folder_is_renamed(tables, tmp_path):
    source = case("label-sticks-after-move", tmp_path)
    assert tables.build(source).value("select hardware from dim_runs") == "H100"
    (source / "gpu_H100").rename(source / "unsorted")
    assert tables.build().value("select hardware from dim_runs") is None
    assert tables.everything() == Tables(tmp_path / "fresh").build(source).everything()


def test_a_place_that_lost_its_copy_no_longer_labels_the_run(tables, tmp_path):
    files = {"benchhouse.yml": 'paths: ["gpu_{hardware}/"]'} | logs("gpu_A/x.yml", "gpu_B/y.yml")
    Lake(tables, write(tmp_path, files | {"x.yml": files["gpu_A/x.yml"], "y.yml": files["gpu_B/y.yml"]})).read()
    (tmp_path / "gpu_A/x.yml").unlink()
    tables.build(write(tmp_path, {"gpu_B/y.yml": llama_log("2026_04_01-10_00_00.1")}))
    assert tables.column("select (source_path, hardware) from dim_runs order by started_at") == [
        ("x.yml", None),
        ("y.yml", None),
        ("gpu_B/y.yml", "B"),
    ]


def test_a_deleted_run_follows_its_renamed_source_with_the_labels(tables, tmp_path):
    old = write(tmp_path / "old", logs("gpu/night1.yml", "gpu/night2.yml") | {"benchhouse.yml": "labels: {team: x}"})
    ids = tables.build(old, hardware="G1").column("select run_id from dim_runs order by 1")
    (old / "gpu/night1.yml").unlink()
    Lake(tables, old).read()
    new = old.rename(tmp_path / "new")
    assert tables.build().ingested.missing_sources == [str(old)]
    assert tables.build(new).column("select run_id from dim_runs order by 1") == ids
    assert tables.column("select distinct (source_name, hardware, labels) from dim_runs") == [
        ("new", "G1", '{"team":"x"}')
    ]
    assert tables.value("select count(distinct series_id) from dim_runs") == 1
    assert [source.location for source in load_manifest(tables.warehouse.lake).sources] == [str(new)]


def test_the_config_of_a_deleted_folder_labels_no_new_file(tables, tmp_path):
    lake = Lake(tables, write(tmp_path, logs("old/a.yml") | {"old/benchhouse.yml": "labels: {hardware: G1}"})).read()
    shutil.rmtree(tmp_path / "old")
    lake.read()
    tables.build(write(tmp_path, {"old/b.yml": llama_log()}))
    assert tables.column("select hardware from dim_runs order by source_path") == ["G1", None]


def test_saving_one_file_of_a_deleted_folder_is_no_rename(lake, tmp_path):
    write(tmp_path, logs("gpu/a.yml", "gpu/b.yml", "gpu/c.yml"))
    lake.read()
    (tmp_path / "paper").mkdir()
    (tmp_path / "gpu/a.yml").rename(tmp_path / "paper/a.yml")
    shutil.rmtree(tmp_path / "gpu")
    assert lake.read().files() == ["gpu/b.yml", "gpu/c.yml", "paper/a.yml"]


def test_a_folder_that_is_in_the_id_can_be_renamed(lake, tmp_path):
    write(tmp_path, energy_run(DATED))
    lake.read()
    (tmp_path / "runs/text_classification/g1").rename(tmp_path / "runs/text_classification/g2")
    assert lake.read().files() == [f"{DATED.replace('g1', 'g2')}/benchmark_report.json"]


def test_a_crash_of_another_day_is_no_move(lake, tmp_path):
    write(tmp_path, {f"{DATED}/benchmark_config.json": energy_config()})
    lake.read()
    shutil.rmtree(tmp_path / DATED)
    write(tmp_path, energy_run(DATED.replace("03-01", "03-02")))
    assert len(lake.read().runs()) == 2


def test_a_deleted_run_takes_its_machine_along(lake, tmp_path):
    write(tmp_path, {"a/Run01.csv": timings("fft"), "a/Run02.csv": timings("blur")})
    lake.read()
    (tmp_path / "a/Run01.csv").unlink()
    (tmp_path / "a").rename(tmp_path / "b")
    assert lake.read().rows("select machine_folder from runs") == [(str(tmp_path / "b"),)] * 2


@pytest.mark.parametrize("part", [".output.csv.Xa81Zq", "output.csv.part", "elsewhere/any.csv"])
def test_a_half_written_file_leaves_no_run(tables, tmp_path, part):
    source = case("partial-file-counts-twice", tmp_path)
    whole = (source / "output.csv").read_text()
    (source / "output.csv").unlink()
    lake = Lake(tables, write(source, {part: "".join(whole.splitlines(keepends=True)[:12])})).read()
    assert len(lake.runs()) == (not part.startswith("."))
    (source / part).unlink()
    write(source, {"output.csv": whole})
    assert lake.read().files() == ["output.csv"]
    assert lake.rows("select count(*) from files") == [(1,)]


def test_a_part_that_is_deleted_after_the_whole_arrived_leaves_no_run(lake, tmp_path):
    write(tmp_path, {"x.csv.tmp": bandwidth(1, 2), "x.csv": bandwidth(1, 2, 3), "y.csv": bandwidth(1, 5)})
    lake.read()
    (tmp_path / "x.csv.tmp").unlink()
    (tmp_path / "y.csv").unlink()
    assert lake.read().files() == ["x.csv", "y.csv"]


@pytest.mark.parametrize("share", [0.4, 0.8])
def test_every_format_can_be_finished_and_moved(tables, tmp_path, share):
    source = tmp_path / "results"
    examples = {path.relative_to(ROOT): path.read_bytes() for path in (ROOT / "examples").rglob("*") if path.is_file()}
    cut = {path: data[: int(share * len(data))] for path, data in examples.items() if path.name != "benchhouse.yml"}
    lake = Lake(tables, write(source, examples | cut)).read()
    write(source, examples)
    (source / "examples").rename(source / "done")
    assert lake.read().runs() == Lake(Tables(tmp_path / "fresh"), source).read().runs()
