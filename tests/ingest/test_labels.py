"""Labels, and what makes runs one setup."""

import json
import shutil
from datetime import datetime

import pytest

from benchhouse_ingest.errors import UsageError
from benchhouse_ingest.parsing.labels import checked_label
from support import write
from support.results import energy_run, llama_log, timings


def by_path(tables, column):
    return {
        row["source_path"]: row["value"] for row in tables.rows(f"select source_path, {column} as value from dim_runs")
    }


def logs(*paths):
    return {path: llama_log(f"2026_03_02-10_00_{second:02}.1") for second, path in enumerate(paths)}


def test_deeper_wins_and_in_one_folder_the_flag_then_the_pattern(tables, tmp_path):
    files = logs("a.yml", "results_G2/m_tp2.yml", "deep/results_G2/a.yml", "blank/a.yml") | {
        "benchhouse.yml": "labels: {hardware: G1, Team: serving, version: 1.10}\n"
        'paths: ["results_{hardware}/{model}_tp*.yml"]',
        "deep/benchhouse.yml": "labels: {hardware: G3}",
        "blank/benchhouse.yml": 'labels: {hardware: ""}',
    }
    tables.build(write(tmp_path, files))
    assert by_path(tables, "(hardware, model)") == {
        "a.yml": ("G1", "tiny-7b"),
        "results_G2/m_tp2.yml": ("G2", "m"),
        "deep/results_G2/a.yml": ("G3", "tiny-7b"),
        "blank/a.yml": (None, "tiny-7b"),
    }
    assert json.loads(by_path(tables, "labels")["a.yml"]) == {"team": "serving", "version": "1.10"}
    assert sorted(filter(None, by_path(tables.build(tmp_path, hardware="G9"), "hardware").values())) == [
        "G3",
        "G9",
        "G9",
    ]
    assert by_path(tables.build(tmp_path), "hardware")["a.yml"] == "G9", "a label is remembered"
    assert by_path(tables.build(tmp_path, hardware=""), "hardware")["a.yml"] == "G1"


def test_a_config_above_the_source_counts_and_aliases_rename(tables, tmp_path):
    config = "aliases: {hardware: {Fictional G1: G1}, model: {acme/small: Small}}\nlabels: {task: Fill-Mask}"
    write(tmp_path, energy_run("results/run") | {"benchhouse.yml": config})
    assert tables.build(tmp_path / "results").row("select model, hardware, task from dim_runs") == {
        "model": "Small",
        "hardware": "G1",
        "task": "fill_mask",
    }
    (tmp_path / "benchhouse.yml").unlink()
    assert tables.build().value("select hardware from dim_runs") == "Fictional G1"


def test_editing_a_config_relabels_without_opening_results(tables, tmp_path):
    tables.build(write(tmp_path, logs("a.yml") | {"benchhouse.yml": "labels: {hardware: G1}"}))
    run_id = tables.value("select run_id from dim_runs")
    tables.build(write(tmp_path, {"benchhouse.yml": "labels: {hardware: G2}"}))
    assert tables.ingested.files_opened == 1
    assert tables.row("select run_id, hardware from dim_runs") == {"run_id": run_id, "hardware": "G2"}
    tables.build(write(tmp_path, {"benchhouse.yml": "lables: {hardware: G3}"}))
    assert "'lables' is no known key" in tables.ingested.tally.rejections[0][1]
    assert tables.value("select hardware from dim_runs") == "G2"


def test_labels_stay_with_runs_whose_folder_was_deleted(tables, tmp_path):
    tables.build(write(tmp_path, logs("old/a.yml") | {"old/benchhouse.yml": "labels: {hardware: G1}"}))
    shutil.rmtree(tmp_path / "old")
    assert tables.build().value("select hardware from dim_runs") == "G1"


def test_among_copies_the_label_given_last_wins(tables, tmp_path):
    one, two = write(tmp_path / "one", logs("a.yml")), write(tmp_path / "two", logs("a.yml"))
    hardware = "select hardware from dim_runs"
    assert tables.build(one, hardware="G1").build(two).value(hardware) == "G1"
    assert tables.build(two, hardware="G2").value(hardware) == "G2"
    assert tables.build(one, hardware="G1").value(hardware) == "G1"


def test_labels_with_a_meaning_get_columns_and_text_stays_text(tables, tmp_path):
    hostile = "x'); drop table dim_runs; -- {{ 1 }} \"\\"
    tables.build(write(tmp_path, logs("a.yml")), timezone="Asia/Tokyo", price_per_hour="2.5", model=hostile)
    assert tables.row("select started_at_utc, price_per_hour, model, labels from dim_runs") == {
        "started_at_utc": datetime(2026, 3, 2, 1, 0, 0, 100000),
        "price_per_hour": 2.5,
        "model": hostile,
        "labels": "{}",
    }


@pytest.mark.parametrize(
    "label",
    [("time_unit", "hours"), ("devices", "0"), ("timezone", "Mars"), ("price_per_hour", "$2"), ("a b", "c"), ("", "c")],
)
def test_a_wrong_label_is_refused(label):
    with pytest.raises(UsageError):
        checked_label(*label)


def test_unknown_hardware_is_never_equal_but_dates_do_not_split_it(tables, tmp_path):
    first = write(tmp_path / "a" / "results", logs("gpu1/2026-03-01/x.yml", "gpu1/20260302-101500/x.yml", "gpu2/x.yml"))
    second = write(tmp_path / "b" / "results", {"gpu2/x.yml": llama_log("2026_04_01-10_00_00.1")})
    tables.build(first, second)
    assert tables.rows("select place, count(*) as runs from dim_runs group by series_id, place order by place") == [
        {"place": "results (2)/gpu2/x.yml", "runs": 1},
        {"place": "results/gpu1/x.yml", "runs": 2},
        {"place": "results/gpu2/x.yml", "runs": 1},
    ]
    assert tables.value("select count(*) from mart_throughput_ranking where phase = 'decode'") == 3


def test_undated_rows_of_one_file_are_repeats(tables, tmp_path):
    tables.build(write(tmp_path, {"Run01.csv": timings("fft", "fft")}))
    assert tables.column("select runs from mart_results") == [2]


def test_a_failed_run_with_no_settings_joins_the_run_beside_it(tables, tmp_path):
    model = "runs/text_classification/g1/acme/small"
    files = energy_run(f"{model}/2026-03-01-09-00-00") | {f"{model}/2026-03-02-09-00-00/error.log": "OSError: full"}
    tables.build(write(tmp_path, files))
    assert tables.rows("select status, is_latest, series_position from dim_runs order by started_at") == [
        {"status": "ok", "is_latest": False, "series_position": 1},
        {"status": "failed", "is_latest": True, "series_position": 2},
    ]
    assert tables.value("select message from mart_findings") == "the latest run of this setup failed: OSError: full"
    assert tables.value("select flags from mart_energy_ranking") == "latest_run_failed"


def test_undated_runs_are_ordered_by_the_dates_of_their_paths_or_not_at_all(tables, tmp_path):
    files = energy_run("dated/2025-9-30", 0.002, model="a/dated") | energy_run(
        "dated/2025-10-1", 0.003, model="a/dated"
    )
    files |= energy_run("before", 0.004, model="a/named") | energy_run("after", 0.005, model="a/named")
    files |= energy_run("s_2048_1_8", 0.006, gpu=None) | energy_run("s_2048_2_8", 0.007, gpu=None)
    tables.build(write(tmp_path, files))
    assert tables.column("select source_path from dim_runs where model = 'a/dated' and is_latest") == [
        "dated/2025-10-1"
    ]
    assert tables.rows("select model, round(change_pct) as pct from mart_changes") == [{"model": "a/dated", "pct": 50}]
    assert tables.value("select count(distinct series_id) from dim_runs where hardware is null") == 2


def test_renaming_a_source_keeps_the_history_of_an_overwritten_file_in_its_series(tables, tmp_path):
    source = write(tmp_path / "old", {"latest.yml": llama_log()})
    tables.build(source).build(write(source, {"latest.yml": llama_log("2026_03_09-10_00_00.1")}))
    tables.build(source.rename(tmp_path / "new"))
    assert tables.column("select count(*) from dim_runs group by series_id") == [2]


def test_a_tree_that_is_only_as_deep_as_the_convention_does_not_override_the_config(tables, tmp_path):
    tables.build(write(tmp_path, energy_run("runs/exp1/lr1/seed/x/2026-03-01-09-00-00")))
    assert tables.value("select (task, hardware) from dim_runs") == ("text_classification", "Fictional G1")


def test_a_generation_with_no_decode_energy_is_not_ranked_on_its_prefill(tables, tmp_path):
    files = energy_run("run")
    files["run/benchmark_report.json"] = files["run/benchmark_report.json"].replace("forward", "prefill")
    tables.build(write(tmp_path, files))
    assert tables.column("select phase from fct_energy") == ["prefill"]
    assert tables.rows("from mart_energy_ranking") == []
