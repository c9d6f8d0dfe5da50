"""Scopes, their machines and their timings."""

import json
from datetime import datetime

import pytest

from support import write
from support.tables import Tables

NEW, BARE, OLD = (f"{digit * 8}-0000-4000-8000-000000000000" for digit in "abc")
CPU = {"name": "Zen", "physical_cores": 4, "logical_cores": 8, "l2_cache_size": "1.1 MiB", "memory": 2**34}
TIMINGS = (
    "attr,env,threads,d1t1,d1t2,d1t3,d2t1,d2t2,d2t3\nfft,default,0,90,2,4,5,6,10\nfft,jax_cpu,2,-1,-1,-1,-1,-1,-1\n"
)


def scope(**fields):
    usual = {"data_size": "8-8-8", "dtype": "float32", "commit_hash": "abc", "creation_time": "01/03/2026 10:20:30-UTC"}
    return usual | fields


FILES = {
    "lab/index.json": json.dumps(
        {NEW: scope(machine=1, uncommitted_changes=True), BARE: scope(data_size=4096, dtype="int4 packed", machine=2)}
    ),
    "lab/machine_index.json": json.dumps([{"CPU": {"name": "Other"}}, {"CPU": CPU}, {"GPU": [{"memory": 1024}]}]),
    "old/experiment_index.json": json.dumps({OLD: scope(CPU=CPU, GPU=[])}),
    f"lab/results_1/{NEW}/Run01.csv": TIMINGS,
    f"lab/results_1/{NEW}/index.json": json.dumps({"1": {"repeat": 3, "dataset": "/home/kim/survey.npy"}}),
    f"old/results/{OLD}/Run01.csv": TIMINGS,
    "sparse/machine_index.json": json.dumps([{"CPU": {"name": "Nameless cores"}}]),
    "wrong/index.json": json.dumps({"x": scope(creation_time="03/13/2026 10:20:30-UTC")}),
}


@pytest.fixture(scope="module")
def scopes(tmp_path_factory):
    return Tables(tmp_path_factory.mktemp("warehouse")).build(write(tmp_path_factory.mktemp("scopes"), FILES))


def test_both_layouts_name_the_same_machine_and_dates_are_day_first(scopes):
    new, old = (scopes.row("from dim_scopes where scope_id = ?", scope_id) for scope_id in (NEW, OLD))
    assert new["created_at"] == datetime(2026, 3, 1, 10, 20, 30)
    assert (new["has_uncommitted_changes"], old["has_uncommitted_changes"]) == (True, None)
    assert new["machine_id"] == old["machine_id"]
    assert scopes.value("select cpu_name from dim_machines where machine_id = ?", new["machine_id"]) == "Zen"


def test_sizes_are_free_text_and_a_machine_may_lack_any_field(scopes):
    row = scopes.row("from dim_scopes join dim_machines using (machine_id) where scope_id = ?", BARE)
    assert (row["data_size"], row["dtype"], row["cpu_name"], row["gpu_memory_bytes"]) == (
        "4096",
        "int4 packed",
        None,
        2**30,
    )
    assert "Nameless cores" in scopes.column("select cpu_name from dim_machines")


def test_a_month_first_date_is_rejected(scopes):
    assert "day/month/year" in scopes.value("select message from source_files where status != 'read'")


def test_equal_timings_of_two_scopes_both_count_and_get_their_scope(scopes):
    rows = scopes.rows("select scope_id, hardware, commit_hash, count(*) from dim_runs group by all order by all")
    assert [tuple(row.values()) for row in rows] == [(NEW, "Zen", "abc", 4), (OLD, "Zen", "abc", 4)]


def test_only_the_very_first_call_is_warm_up(scopes):
    joined = "join dim_runs as runs using (run_id) where scope_id = ? and runs.status = 'ok'"
    assert sorted(scopes.column(f"select time_s from fct_stage_timing {joined}", NEW)) == [3, 6]
    assert scopes.column(f"select value from fct_samples {joined} and is_warmup", NEW) == [90]


def test_an_operator_that_raised_has_no_time(scopes):
    failed = "join dim_runs as runs using (run_id) where runs.status = 'failed'"
    assert scopes.column(f"select time_s from fct_stage_timing {failed}") == [None] * 4
    assert not any(scopes.column(f"select value from fct_samples {failed}"))


def test_the_index_of_runs_gives_the_dataset_without_its_folder(scopes):
    assert set(scopes.column("select settings ->> 'dataset' from dim_runs where scope_id = ?", NEW)) == {"survey.npy"}


def test_a_growing_file_and_a_later_run_only_add_runs(tables, tmp_path):
    folder = f"results_1/{NEW}"
    tables.build(write(tmp_path, {f"{folder}/Run01.csv": TIMINGS[: TIMINGS.index("fft,jax")]}))
    first = set(tables.column("select run_id from dim_runs"))
    tables.build(write(tmp_path, {f"{folder}/Run01.csv": TIMINGS, f"{folder}/Run02.csv": TIMINGS}))
    assert first < set(tables.column("select run_id from dim_runs"))
    assert tables.column("select parse_filename(source_path) from dim_runs where is_latest") == ["Run02.csv"] * 4
