"""Which runs are repeats, history or variants. Each model below is one scenario, and all share one warehouse."""

import json
import random
import re

import duckdb
import jinja2
import pytest

from support import ROOT, cli, write
from support.benchmark_files import around, bench_json, bench_test, serve_result
from support.results import energy_config, energy_run
from support.tables import Tables

CASES = ROOT / "tests" / "cases" / "setups"


def served(model, tokens_per_s, date="0301-100000", **more):
    return serve_result(model, duration=10 + tokens_per_s / 1000, output_throughput=tokens_per_s, date=date, **more)


def timed(seconds):
    """An undated result."""
    return json.dumps({"avg_latency": seconds, "latencies": around(seconds), "percentiles": {"50": seconds}})


def bench(model, rate, day, commit, hour=10, **settings):
    test = bench_test(around(rate), model, day=day, commit=commit, **settings)
    return test | {"test_time": f"2026-03-{day:02}T{hour:02}:00:00Z"}


FILES = {
    "tp/tp1.json": served("parallel", 100),
    "tp/tp2.json": served("parallel", 180, "0305-100000"),
    "toolbox/rocm-7.2/result_fa.json": served("boxed", 100),
    "toolbox/vulkan/result_fa.json": served("boxed", 150, "0301-110000"),
    "units/run_8gpu.json": served("units", 800),
    "units/run_1gpu.json": served("units", 100, "0301-101000"),
    "units/run_2_nodes.json": served("units", 200, "0301-102000"),
    "units/run_4_nodes.json": served("units", 400, "0301-103000"),
    "back.json": bench_json(
        bench("back", 120, 1, "bbbb222", build_number=8000), bench("back", 100, 1, "aaaa111", 11, build_number=900)
    ),
    "spelt/rocm-7.9.json": bench_json(bench("spelt", 90, 1, "aaaa111", gpu="AMD Radeon Graphics")),
    "spelt/vulkan.json": bench_json(bench("spelt", 80, 1, "aaaa111", gpu="AMD Radeon AI PRO R9700")),
    "nightly/night1.json": served("nightly", 100),
    "nightly/night2.json": served("nightly", 50, "0302-100000"),
    "day-first/01-03-2026/a.json": served("day-first", 100),
    "day-first/02-03-2026/a.json": served("day-first", 40, "0302-100000"),
    "ci/acme_org-net_job_123.json": served("acme/org-net", 100),
    "ci/acme_org-net_job_124.json": served("acme/org-net", 90, "0302-100000"),
    "commits/1a2b3c4/out.json": served("committed", 100),
    "commits/5d6e7f8/out.json": served("committed", 70, "0301-103000"),
    "sitting.json": "".join(
        served("sitting", rate, f"030{day}-{hour:02}0000")
        for rate, day, hour in [(10, 1, 0), (20, 1, 12), (100, 1, 13), (110, 1, 20), (120, 2, 1)]
    ),
    **{
        f"sweep/{kind}_c{load}.json": served("swept", 10 * load + len(kind), max_concurrency=load)
        for kind in ("FP16", "FP8")
        for load in (8, 16)
    },
    "bits/FP8.json": served("bits", 80, max_concurrency=8),
    "bits/FP16.json": served("bits", 160, max_concurrency=16),
    "labelled/benchhouse.yml": 'paths: ["at-{commit}/", "r{repeat}.json"]',
    "labelled/at-v1/r1.json": served("labelled", 100),
    "labelled/at-v1/r2.json": served("labelled", 102, "0301-101000"),
    "labelled/at-v2/r1.json": served("labelled", 50, "0301-102000"),
    "joined/benchhouse.yml": "labels: {variant: main}",
    "joined/before.json": served("joined", 100),
    "joined/after.json": served("joined", 60, "0304-100000"),
    "builds/b101.json": bench_json(bench("built", 100, 1, "aaaa111")),
    "builds/b102.json": bench_json(bench("built", 80, 2, "bbbb222")),
    "gpus/b200.json": bench_json(bench("gpu-named", 100, 1, "aaaa111")),
    "gpus/b300.json": bench_json(bench("gpu-named", 80, 2, "bbbb222")),
    "upgrade.json": bench_json(bench("upgraded", 100, 1, "aaaa111"), bench("upgraded", 50, 2, "bbbb222", novelty="on")),
    "tuned.json": bench_json(
        bench("tuned", 100, 1, "aaaa111"), bench("tuned", 50, 2, "aaaa111", novelty="on", build_number=101)
    ),
    "rerun.json": bench_json(bench("rerun", 100, 1, "aaaa111"), bench("rerun", 50, 1, "aaaa111", hour=11)),
    "eight/benchhouse.yml": "labels: {devices: 8, price_per_hour: 9}",
    "eight/a.json": served("counted", 500),
    "one/benchhouse.yml": "labels: {devices: 1}",
    "one/a.json": served("counted", 100),
    **{
        f"switches/fa-{fa}_mmap-{mmap}.json": served("switched", 100 + 2 * len(fa) + len(mmap))
        for fa, mmap in [("on", "on"), ("on", "off"), ("off", "off")]
    },
    "twice/cuda/split-00001-of-00002_cuda.json": bench_json(bench("split", 90, 1, "aaaa111")),
    "twice/metal/split_metal.json": bench_json(bench("split", 80, 1, "aaaa111")),
    "drivers.json": bench_json(
        bench("driven", 100, 1, "aaaa111", gpu="Radeon RX 7900 XTX", driver="amdvlk"),
        bench("driven", 50, 2, "bbbb222", gpu="Radeon RX 7900 XTX", driver="amdvlk"),
        bench("driven", 70, 1, "aaaa111", gpu="AMD Radeon RX 7900 XTX (RADV NAVI31)", driver="radv"),
    ),
    "latency/seeds/seed1.json": timed(1),
    "latency/seeds/seed2.json": timed(3),
    "latency/undated/night1.json": timed(4),
    "latency/undated/night2.json": timed(5),
    "latency/dated/2026-03-01/a.json": timed(6),
    "latency/dated/2026-03-02/a.json": timed(9),
    "latency/tied/2026-03-01-1a2b3c4.json": timed(10),
    "latency/tied/2026-03-01-5d6e7f8.json": timed(11),
    **energy_run("energy/2026-03-01-10-00-00"),
    "energy/2026-03-02-10-00-00/benchmark_config.json": energy_config(),
}


@pytest.fixture(scope="module")
def setups(tmp_path_factory):
    return Tables(tmp_path_factory.mktemp("warehouse")).build(write(tmp_path_factory.mktemp("setups"), FILES))


def ranked(tables, model):
    query = "select round(tokens_per_s), runs, differs_by from mart_throughput_ranking where model = ? order by rank"
    return [tuple(row.values()) for row in tables.rows(query, model)]


def changes(tables, model):
    query = "select round(change_pct) from mart_changes where model = ? and metric = 'tokens_per_s' order by started_at"
    return tables.column(query, model)


def test_variants_are_both_ranked_and_say_how_they_differ(setups):
    assert [(rate, told.split(",")[0]) for rate, _, told in ranked(setups, "parallel")] == [(180, "tp2"), (100, "tp1")]
    assert [told.split(",")[0] for _, _, told in ranked(setups, "boxed")] == ["vulkan", "rocm-7.2"]
    assert [len(ranked(setups, model)) for model in ("gpu-named", "tuned")] == [2, 2]
    assert [changes(setups, model) for model in ("parallel", "boxed", "gpu-named", "tuned")] == [[]] * 4


def test_the_words_that_tell_rows_apart_are_whole_and_said_once(setups):
    words = {model: [told.split(",")[0] for _, _, told in ranked(setups, model)] for model in ("switched", "split")}
    assert words == {"switched": ["off_mmap-off", "on_mmap-off", "on_mmap-on"], "split": ["cuda", "metal"]}


def test_a_change_is_told_from_setups_that_spell_its_device_another_way(setups):
    assert setups.column("select differs_by from mart_changes where model = 'driven'") == ["driver=amdvlk"]


@pytest.mark.parametrize(
    ("model", "rate", "change"),
    [
        ("nightly", 50, -50),
        ("day-first", 40, -60),
        ("acme/org-net", 90, -10),
        ("committed", 70, -30),
        ("labelled", 50, -50),
        ("joined", 60, -40),
        ("built", 80, -20),
        ("upgraded", 50, -50),
    ],
)
def test_what_only_tells_when_makes_a_history(setups, model, rate, change):
    assert [row[0] for row in ranked(setups, model)] == [rate]
    assert changes(setups, model) == [change]


def test_a_sitting_ends_12_hours_after_its_first_run(setups):
    assert [row[:2] for row in ranked(setups, "sitting")] == [(110, 3)]
    change = setups.row("from mart_changes where model = 'sitting' and metric = 'tokens_per_s'")
    assert (change["base_value"], change["base_runs"], change["new_runs"]) == (pytest.approx(15), 2, 3)
    result = setups.row("from mart_results where model = 'sitting'")
    assert result["tokens_per_s_stdev"] == pytest.approx(10)
    assert result["run_id"] == setups.value("select run_id from dim_runs where model = 'sitting' and is_latest")
    setup = setups.row("from dim_setups where model = 'sitting'")
    assert (setup["runs"], setup["sittings"]) == (5, 2)


def test_repeats_that_disagree_are_no_regression_but_get_a_finding(setups):
    assert (ranked(setups, "rerun")[0][:2], changes(setups, "rerun")) == ((75, 2), [])
    assert setups.column("select check_name from mart_findings where model = 'rerun'") == ["repeats_disagree"]


def test_a_number_that_follows_a_setting_is_no_part_of_the_variant(setups):
    variants = "select distinct variant from dim_runs where model = ? order by variant"
    assert setups.column(variants, "swept") == ["sweep/FP16_c", "sweep/FP8_c"]
    assert setups.column(variants, "bits") == ["FP16", "FP8"]
    assert setups.column("select distinct sweep_size from mart_batch_scaling where model = 'swept'") == [2]


def test_a_number_with_a_unit_counts_no_run(setups):
    assert [rate for rate, _, _ in ranked(setups, "units")] == [800, 400, 200, 100]


def test_an_older_build_that_ran_last_is_flagged(setups):
    flagged = "select model from mart_throughput_ranking where contains(flags, 'older_version_ran_last')"
    assert setups.column(flagged) == ["back"]
    assert "b8000 to b900" in cli("changes", "--model", "back", "--warehouse", setups.folder).stdout


def test_a_backend_is_named_even_where_it_spells_the_device_its_own_way(setups):
    assert [told.split(",")[0] for _, _, told in ranked(setups, "spelt")] == ["rocm-7.9", "vulkan"]


def test_the_label_commit_fills_its_column(setups):
    assert setups.column("select commit_hash from dim_runs where model = 'labelled' order by 1") == ["v1", "v1", "v2"]


def test_undated_runs_are_repeats_only_by_their_names_and_a_history_only_by_their_paths(setups):
    query = "select latency_mean_s, runs from mart_results where format = 'vllm_latency' order by 1"
    assert [tuple(row.values()) for row in setups.rows(query)] == [(2, 2), (4, 1), (5, 1), (9, 1), (10, 1), (11, 1)]
    assert setups.column("select round(change_pct) from mart_changes where format = 'vllm_latency'") == [50]


def test_a_date_in_a_path_counts_in_any_spelling_that_has_one_meaning(tables, tmp_path):
    histories = {
        "european": ["20-12-2025", "09-01-2026", "01-02-2026"],
        "american": ["12_20_2025", "02_01_2026_09-00-00", "02_01_2026_10-30-00-1a2b3c4"],
        "named": ["20-Dec-2025", "January 9 2026", "2026-feb-01"],
        "nested": ["2025/12/20", "2026/01/09", "2026/02/01"],
        "minutes": ["2026-01-09_23-15", "2026-01-10_12-00", "2026-01-11_08-30"],
    }
    variants = {"doubtful": ["09-01-2026", "01-02-2026"], "sizes": ["16_12_2000", "16_12_2008"]}
    sources = [
        write(tmp_path / name, {f"{day}/a.json": timed(10 * number + order) for order, day in enumerate(days)})
        for number, (name, days) in enumerate((histories | variants).items(), 1)
    ]
    ranked_times = tables.build(*sources).column("select round(latency_mean_s) from mart_results order by 1")
    assert ranked_times == [12, 22, 32, 42, 52, 60, 61, 70, 71]
    assert tables.value("select count(*) from mart_changes where change_pct > 0") == 10


def test_figures_per_device_and_cost(setups):
    rows = setups.rows("from mart_results where model = 'counted' order by devices")
    assert [(row["tokens_per_s_per_device"], row["cost_per_million_tokens"]) for row in rows] == [
        (pytest.approx(100), None),
        (pytest.approx(62.5), pytest.approx(5)),
    ]
    assert ["devices=8" in told for _, _, told in ranked(setups, "counted")] == [True, False]


def test_a_crash_is_a_run_of_its_setup(setups):
    setup = setups.row("from dim_setups where format = 'optimum_benchmark'")
    assert (setup["runs"], setup["failed_runs"]) == (2, 1)
    assert setups.value("select distinct flags from mart_results where series_id = ?", setup["series_id"]) == (
        "latest_run_failed"
    )


def test_the_yaml_of_the_finding_joins_variants_into_a_history(tables, tmp_path):
    write(tmp_path, {"runs/old/a.json": served("m", 100), "runs/new/a.json": served("m", 50, "0305-100000")})
    finding = tables.build(tmp_path).row("from mart_findings")
    assert (finding["check_name"], finding["severity"]) == ("variants_look_like_history", "info")
    write(tmp_path, {"benchhouse.yml": re.search(r"paths: \[.*\]", finding["message"])[0]})
    assert (changes(tables.build(tmp_path), "m"), tables.rows("from mart_findings")) == ([-50], [])


def test_energy_is_ranked_by_the_mean_of_the_repeats(tables):
    rows = tables.build(CASES / "repeats-ranked-by-last").rows("from mart_energy_ranking")
    assert [(row["model"], row["runs"], row["is_tied"]) for row in rows] == [("stork", 3, True), ("heron", 3, True)]
    figures = [row[name] for row in rows for name in ("gpu_wh_per_1000_queries", "energy_stdev")]
    assert figures == pytest.approx([6, 0.1, 8, 7**0.5])
    assert tables.column("select gpu_energy_wh from mart_results order by 1") == pytest.approx([6, 8])
    assert tables.rows("from mart_changes") == []


def test_a_sample_in_a_readme_is_at_most_a_variant(tables):
    rows = tables.build(CASES / "readme-sample-wins").rows("from mart_throughput_ranking")
    assert [(row["tokens_per_s"], row["differs_by"]) for row in rows] == [(12000, "README"), (10000, "results")]


def test_groups_start_at_their_smallest_point():
    macro = jinja2.Template((ROOT / "macros" / "groups.sql").read_text()).module.group_starts("given", "point + 12")
    chance = random.Random(1)
    points = sorted({(chance.randrange(3), chance.randrange(400)) for _ in range(200)})
    wanted, first = [], None
    for pool, point in points:
        first = first if first and first[0] == pool and point <= first[1] + 12 else (pool, point)
        wanted.append((pool, point, first[1]))
    with duckdb.connect() as db:
        db.execute("create table given (pool int, point int)").executemany("insert into given values (?, ?)", points)
        assert sorted(db.sql(macro).fetchall()) == wanted


def test_a_column_that_is_not_mapped_tells_rows_apart_unless_it_is_a_seed_or_a_figure(tables, tmp_path):
    rows = "net,engine,seed,loss,speed\nm,a,1,0.5,10\nm,a,2,0.25,20\nm,b,1,0.75,90\n"
    mapping = "tables: [{files: t.csv, columns: {model: net, tokens_per_s: speed}}]"
    tables.build(write(tmp_path, {"t.csv": rows, "benchhouse.yml": mapping}))
    assert ranked(tables, "m") == [(90, 1, "engine=b"), (15, 2, "engine=a")]


def test_a_round_fraction_is_a_setting_and_a_status_can_fail_a_row(tables, tmp_path):
    rows = """net,sparsity,noise,speed,Status,error
        m,0.25,1.37,10,ok,
        m,0.25,1.41,20,ok,
        m,0.5,1.52,90,ok,
        m,0.75,1.66,900,FAILED,
        m,0.9,,,error,CUDA out of memory
    """
    mapping = "tables: [{files: t.csv, columns: {model: net, tokens_per_s: speed}}]"
    tables.build(write(tmp_path, {"t.csv": rows, "benchhouse.yml": mapping}))
    assert ranked(tables, "m") == [(90, 1, "sparsity=0.5"), (15, 2, "sparsity=0.25")]
    failed = tables.column("select error from dim_runs where status = 'failed' order by 1")
    assert failed == ["CUDA out of memory", "FAILED"]
