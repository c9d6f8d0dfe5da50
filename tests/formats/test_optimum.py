"""optimum-benchmark's run folders and its other shapes."""

import csv
import io
import json

import pytest

from support import write
from support.energy import findings, of, one, outcome, phases

ENERGY = "internal.int_run_energy"
TARGET = "optimum_benchmark.backends.pytorch.backend.PyTorchBackend"


def energy(gpu_wh, other_wh=0.0):
    gpu, other = gpu_wh / 1000, other_wh / 1000
    return {"unit": "kWh", "cpu": other / 2, "ram": other / 2, "gpu": gpu, "total": gpu + other}


def phase(gpu_wh=None, volume=None, unit="tokens", other_wh=0.0, passes=None, **sections):
    if passes:
        gpu_wh, sections = sum(passes) / len(passes), {"measures": [energy(wh) for wh in passes]}
    measured = None if gpu_wh is None else energy(gpu_wh, other_wh)
    efficiency = volume and {"unit": f"{unit}/kWh", "value": volume / measured["total"] if measured["total"] > 0 else 0}
    empty = dict.fromkeys(["memory", "latency", "throughput"])
    return empty | {"energy": measured, "efficiency": efficiency} | sections


def timed(values, rate, unit):
    latency = {"unit": "s", "values": values, "count": len(values), "mean": sum(values) / len(values), "stdev": 0.5}
    return {"latency": latency, "throughput": {"unit": unit, "value": rate}}


def config(model, scenario="energy_star", batch=1, new_tokens=(11, 11), gpus=("L4",), **backend):
    lengths = dict(zip(("min_new_tokens", "max_new_tokens"), new_tokens, strict=True))
    return {
        "name": "test",
        "backend": {"_target_": TARGET, "task": "text-generation", "model": model, "device": "cuda"} | backend,
        "scenario": {
            "name": scenario,
            "num_samples": 100 if scenario == "energy_star" else None,
            "input_shapes": {"batch_size": batch},
            "generate_kwargs": lengths,
        },
        "environment": {"cpu": "Xeon", "gpu": list(gpus)},
    }


def run(folder, report=None, settings=None, **others):
    documents = {"benchmark_report.json": report, "benchmark_config.json": settings}
    files = {name: json.dumps(content, indent=1) for name, content in documents.items() if content}
    return {f"{folder}/{name}": content for name, content in (files | others).items()}


def report(prefill_wh=2.0, decode_wh=5.0, decode_tokens=1000):
    return {
        "load_model": phase(50),
        "preprocess_dataset": phase(1, 100, "samples"),
        "prefill": phase(prefill_wh, 100, "samples"),
        "decode": phase(decode_wh, decode_tokens),
    }


def flat(document, prefix=""):
    cells = {}
    for key, value in document.items():
        cells |= flat(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return cells


def flat_table(*documents, delimiter=","):
    rows, stream = [flat(document) for document in documents], io.StringIO()
    writer = csv.DictWriter(stream, list({key: None for row in rows for key in row}), delimiter=delimiter)
    writer.writeheader()
    writer.writerows(rows)
    return stream.getvalue()


def hydra(model):
    return f"backend:\n  _target_: {TARGET}\n  model: {model}\n  device: cuda\nscenario:\n  num_samples: ${{count}}\n"


PASSES = {
    "preprocess": phase(1, 100, "samples"),
    "prefill": phase(volume=5000, passes=[4, 0, 4, 4]),
    "decode": phase(volume=1000, passes=[6, 10, -4, 6]),
}
INFERENCE = {
    "first_generate": phase(9, **timed([7.0], 1, "samples/s")),
    "generate": phase(4, 2, "samples", **timed([4.0, 6.0], 4, "samples/s")),
    "prefill": phase(1, 2, "samples", **timed([1.0, 1.0], 2, "samples/s")),
    "decode": phase(3, 20, **timed([3.0, 5.0], 5, "tokens/s")),
    "per_token": phase(**timed([0.4] * 30, 5, "tokens/s")),
}
COPIED = {"config": config("org/copied", "inference", batch=2), "report": INFERENCE | {"prefill": PASSES["prefill"]}}
EARLY_CONFIG = (
    f"backend:\n  _target_: {TARGET}\nbenchmark:\n  name: inference\n  new_tokens: 50\n"
    "  input_shapes: {batch_size: 4, sequence_length: 16, feature_size: 80}\n"
    "model: org/early\ndevice: cuda\ntask: text-generation\nenvironment:\n  gpus: [T4]\n"
)
EARLY_RESULTS = (
    ",forward.latency(s),forward.throughput(samples/s),forward.energy_consumption(kWh/sample),generate.latency(s),"
    "generate.throughput(tokens/s),generate.energy_consumption(kWh/token),generate.carbon_emissions(kgCO2eq/token)\n"
    "0,0.1,40,1e-06,2.0,100,5e-07,1e-07\n"
)
HARNESS = {
    "config": {"backend": "pytorch", "model": "org/late", "dataset": "org/prompts", "num_samples": 10},
    "summary": {
        "successful_prompts": 8,
        "failed_prompts": 2,
        "total_completion_tokens": 720,
        "total_duration_seconds": 9,
    },
    "energy": {"gpu_energy_kwh": 0.002, "gpu_energy_wh": 2.0, "cpu_energy_kwh": 0.001, "total_energy_kwh": 0.003},
}
TREE = "runs/summarization/l4/org/tree"
FILES = {
    **run("plain", report(), config("org/plain"), **{"error.log": "100%|####| 10/10\n"}),
    **run("lost", PASSES, config("org/lost")),
    **run("lost-prefill", report(prefill_wh=0), config("org/lost-prefill")),
    **run("bare", report(decode_wh=7)),
    **run("ceiling", report(), config("org/ceiling", new_tokens=(1, 11))),
    **run("batched", PASSES | {"decode": phase(volume=4000, passes=[6, 10, 6, 6])}, config("org/batched", batch=4)),
    **run("negative", report(decode_wh=-1), config("org/negative")),
    **run("nan", report() | {"decode": phase(float("nan"))}, config("org/nan")),
    **run("sum", {"forward": phase(energy=energy(2, 1) | {"total": 0.005})}, config("org/sum")),
    **run("cpu", {"forward": phase(0, 100, "samples", other_wh=3)}, config("org/cpu", device="cpu")),
    **run("blind", {"forward": phase(0, 100, "samples", other_wh=3)}, config("org/blind")),
    **run("0.3", report(2, 7, 10) | {"prefill": phase(2, 16)}, config("org/old")),
    **run(
        "inference",
        INFERENCE,
        config("org/inference", "inference", 2, gpus=["A100", "Display", "A100"], device_ids="0,2"),
    ),
    **run(
        "secret", report(), config("/home/ada/models/tuned", token="hf_abcdefghijkl", hub_kwargs={"token": "s3cret"})
    ),
    **run("joules", {"forward": phase(energy=energy(2) | {"unit": "J"})}),
    **run("traceback", {"traceback": "Traceback:\n  File x\nValueError: no such task"}, config("org/traceback")),
    **run("cut", None, config("org/cut"), **{"benchmark_report.json": json.dumps(report())[:300]}),
    **run("hydra", **{".hydra/config.yaml": hydra("org/hydra"), "cli.log": "\x1b[32m[INFO] - Loading\x1b[0m\n"}),
    **run(f"{TREE}/2026-03-01-10-00-00", report(), config("org/tree")),
    **run(f"{TREE}/2026-03-02-10-00-00", report(decode_wh=6), config("org/tree")),
    **run(f"{TREE}/2026-03-03-10-00-00", **{"error.log": "OSError: cannot open /home/ada/cache/model.bin\n"}),
    f"{TREE}/notes.txt": "not a date",
    **run("copied", COPIED["report"], COPIED["config"], **{"benchmark.json": json.dumps(COPIED)}),
    "exports/logged.json": "[INFO] - done\n" + json.dumps(COPIED, indent=1, sort_keys=True) + "\nbye\n",
    "exports/all.json": json.dumps(flat(COPIED)),
    "exports/semicolons.csv": flat_table(COPIED, delimiter=";"),
    "sweep.csv": flat_table(*({"config": config(f"org/row{n}"), "report": report(decode_wh=n)} for n in (3, 4))),
    "only-flat/benchmark_report.csv": flat_table(report(decode_wh=8)),
    "only-flat/.hydra/config.yaml": hydra("org/only-flat"),
    "code.csv": flat_table({"decode": phase(latency={"unit": "s", "values": "[__import__('os').getpid()]"})}),
    **run("early", **{"inference_results.csv": EARLY_RESULTS, "hydra_config.yaml": EARLY_CONFIG}),
    "early/.hydra/config.yaml": EARLY_CONFIG,
    "early-bare/inference_results.csv": EARLY_RESULTS,
    **run("training", **{"training_results.csv": "training.throughput(samples/s),warmup.runtime(s)\n12.5,3\n"}),
    "training/hydra_config.yaml": EARLY_CONFIG.replace("inference", "training"),
    **run("harness", HARNESS),
    "loose/one.json": json.dumps(report(decode_wh=11)),
    "loose/two.json": json.dumps(report(decode_wh=12)),
    "other/benchmark_report.json": json.dumps({"suite": "parser", "latency": {"mean": 3}}),
    "plain/prefill_codecarbon.json": json.dumps({"timestamp": "2026-03-01T10:00:00", "energy_consumed": 9}),
    "plain/codecarbon.csv": "timestamp,duration,emissions,energy_consumed\n2026-03-01T10:00:00,5,0.1,9\n",
}


def test_the_score_is_gpu_energy_of_the_work_phases(built):
    row = one(built, ENERGY, "plain")
    assert row["gpu_wh_per_1000_queries"] == pytest.approx(80)
    assert row["gpu_j_per_token"] == pytest.approx(18)
    assert findings(built, "plain") == {}


def test_codecarbons_files_beside_a_report_are_not_counted_again(built):
    assert outcome(built, "plain/prefill_codecarbon.json")[0] == "read"
    assert one(built, "fct_energy", "plain/codecarbon.csv")["phase_role"] == "overlap"


def test_lost_passes_are_repaired_and_the_reported_value_kept(built):
    energies = phases(built, "fct_energy", "lost")
    assert [energies[name]["gpu_energy_wh"] for name in ("prefill", "decode")] == pytest.approx([3, 4.5])
    assert [energies[name]["corrected_gpu_energy_wh"] for name in ("prefill", "decode")] == pytest.approx([4, 6])
    finding = findings(built, "lost")["lost_passes"]
    assert (finding["reported_value"], finding["corrected_value"]) == pytest.approx((85, 110))


def test_a_wholly_lost_prefill_gives_no_figure(built):
    row = one(built, ENERGY, "lost-prefill")
    assert (row["gpu_wh_per_1000_queries"], row["gpu_j_per_token"]) == (None, None)
    assert "lost_passes" in findings(built, "lost-prefill")


def test_with_no_config_the_work_is_recovered_from_the_efficiency(built):
    row = one(built, ENERGY, "bare")
    assert (row["queries"], row["gpu_wh_per_1000_queries"]) == (100, pytest.approx(100))


def test_a_ceiling_gives_energy_per_query_but_none_per_token(built):
    row = one(built, ENERGY, "ceiling")
    assert (row["gpu_wh_per_1000_queries"], row["gpu_j_per_token"]) == (pytest.approx(80), None)
    assert "token_count_is_a_ceiling" in findings(built, "ceiling")


def test_the_batch_size_that_the_2024_branch_counts_twice_is_taken_out(built):
    assert phases(built, "fct_energy", "batched")["decode"]["tokens"] == 1000


def test_early_releases_leave_prefill_in_decode(built):
    row = one(built, ENERGY, "0.3")
    assert (row["gpu_wh"], row["gpu_j_per_token"]) == (pytest.approx(8), None)
    assert "decode_includes_prefill" in findings(built, "0.3")


@pytest.mark.parametrize(
    ("path", "check"),
    [("negative", "negative_value"), ("nan", "non_finite_value"), ("blind", "no_gpu_energy")],
)
def test_odd_energy_is_flagged_and_not_ranked(built, path, check):
    assert check in findings(built, path)
    assert of(built, "mart_energy_ranking", path) == []


def test_parts_that_do_not_add_up(built):
    finding = findings(built, "sum")["parts_do_not_add_up"]
    assert (finding["reported_value"], finding["corrected_value"]) == pytest.approx((5, 3))


def test_a_cpu_run_has_no_gpu_energy_and_is_ranked_by_its_total(built):
    row = one(built, "mart_energy_ranking", "cpu")
    assert (row["gpu_wh_per_1000_queries"], row["total_wh_per_1000_queries"]) == (None, pytest.approx(30))


def test_overlapping_and_warm_up_phases_are_not_added(built):
    row = one(built, ENERGY, "inference")
    assert (row["queries"], row["gpu_wh"], row["gpu_j_per_token"]) == pytest.approx((2, 4, 540))


def test_rates_get_their_true_unit_and_per_token_has_no_repeats(built):
    speeds = phases(built, "fct_throughput", "inference")
    assert (speeds["generate"]["tokens_per_s"], speeds["generate"]["samples_per_s"]) == (4, None)
    assert (speeds["prefill"]["tokens_per_s"], speeds["prefill"]["samples_per_s"]) == (None, 2)
    assert (speeds["decode"]["repeats"], speeds["per_token"]["repeats"]) == (2, None)


def test_hardware_is_the_gpus_that_ran(built):
    assert one(built, "dim_runs", "inference")["hardware"] == "2x A100"


def test_no_secret_or_home_folder_is_kept(built):
    row = one(built, "dim_runs", "secret")
    assert row["model"] == "tuned"
    assert not any(word in str(row) for word in ("ada", "hf_", "s3cret"))


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("traceback", "ValueError: no such task"),
        ("cut", "benchmark_report.json cannot be read: line 1: the JSON stops before its end"),
        ("hydra", "no report; the log stops at: Loading"),
        (f"{TREE}/2026-03-03-10-00-00", "OSError: cannot open .../model.bin"),
    ],
)
def test_failed_runs_have_their_cause(built, path, cause):
    assert one(built, "dim_runs", path, "status, error") == {"status": "failed", "error": cause}


def test_the_tree_keeps_every_date_and_ranks_the_last_good_run(built):
    runs = of(built, "dim_runs", TREE)
    assert [(run["started_at"].day, run["is_latest"]) for run in runs] == [(1, False), (2, False), (3, True)]
    assert {(run["task"], run["hardware"], run["model"]) for run in runs} == {("summarization", "l4", "org/tree")}
    ranked = one(built, "mart_energy_ranking", TREE)
    assert (ranked["gpu_wh_per_1000_queries"], ranked["flags"]) == (pytest.approx(90), "latest_run_failed")


def test_flat_copies_are_the_same_run(built):
    assert {outcome(built, name) for name in FILES if name.startswith("exports/")} == {("read", None)}
    assert built.column("select source_path from dim_runs where model = 'org/copied'") == ["copied"]
    assert "copies_differ" not in findings(built, "copied")


def test_each_row_of_a_flat_table_is_a_run(built):
    rows = of(built, "mart_energy_ranking", "sweep.csv")
    assert {row["model"]: round(row["gpu_wh_per_1000_queries"]) for row in rows} == {"org/row3": 60, "org/row4": 70}


def test_a_flat_report_beside_hydras_settings_has_no_failed_twin(built):
    assert one(built, "dim_runs", "only-flat", "status, model") == {"status": "ok", "model": "org/only-flat"}


@pytest.mark.parametrize(
    ("path", "cause"),
    [("code.csv", "should be a list of plain values"), ("joules/benchmark_report.json", "the unit is 'J'")],
)
def test_what_cannot_be_read_is_rejected(built, path, cause):
    status, message = outcome(built, path)
    assert status == "rejected"
    assert cause in message


def test_another_projects_file_of_the_same_name_is_skipped(built):
    assert outcome(built, "other/benchmark_report.json")[0] == "skipped"


def test_the_first_releases_energy_is_multiplied_back_to_a_batch(built):
    assert one(built, "dim_runs", "early", "status, model, hardware") == {
        "status": "ok",
        "model": "org/early",
        "hardware": "T4",
    }
    row = one(built, ENERGY, "early")
    assert (row["total_wh_per_1000_queries"], row["total_j_per_token"]) == pytest.approx((25, 1.8))
    assert phases(built, "fct_energy", "early")["generate"]["co2_kg"] == pytest.approx(2e-5)
    assert phases(built, "fct_throughput", "early")["generate"]["tokens_per_s"] == 100


def test_with_no_batch_size_the_first_releases_give_energy_per_token_only(built):
    row = one(built, ENERGY, "early-bare")
    assert (row["total_wh_per_1000_queries"], row["total_j_per_token"]) == (None, pytest.approx(1.8))


def test_an_early_training_run_has_not_failed(built):
    assert one(built, "dim_runs", "training")["status"] == "ok"
    assert one(built, "fct_throughput", "training", "phase, samples_per_s") == {"phase": "train", "samples_per_s": 12.5}


def test_the_late_harness_counts_completed_prompts_and_real_tokens(built):
    row = one(built, ENERGY, "harness")
    assert (row["gpu_wh_per_1000_queries"], row["gpu_j_per_token"]) == pytest.approx((250, 10))
    speed = one(built, "fct_throughput", "harness")
    assert (speed["tokens_per_s"], speed["failed_requests"]) == (80, 2)


def test_unnamed_reports_of_one_folder_stay_apart(built):
    assert [row["source_path"] for row in of(built, "dim_runs", "loose") if row["is_latest"]] == [
        "loose/one.json",
        "loose/two.json",
    ]


def test_files_that_arrive_one_by_one_leave_one_run(tables, tmp_path):
    steps = [
        {"run/.hydra/config.yaml": hydra("org/a")},
        run("run", None, config("org/a")),
        {"run/benchmark.csv": flat_table({"config": config("org/a"), "report": report()})},
        run("run", report()),
    ]
    statuses = [tables.build(write(tmp_path, files)).value("select status from dim_runs") for files in steps]
    assert statuses == ["failed", "failed", "ok", "ok"]
