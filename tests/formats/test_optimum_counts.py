"""The work that optimum-benchmark miscounts, and the CO2 that only its tracker's files hold."""

import json

import pytest

from support import ROOT
from support.energy import findings, of, one, outcome, phases

CASES = ROOT / "tests" / "cases" / "files"
TORCHRUN = {"name": "torchrun", "nproc_per_node": 2}
BOTH_GPUS = {"device_ids": "0,1"}


def case(name, folder):
    paths = (CASES / name).rglob("*.json")
    return {f"{folder}/{path.relative_to(CASES / name).as_posix()}": path.read_text() for path in paths}


def changed(path, name, edit=None, **sections):
    document = json.loads((CASES / path / "benchmark.json").read_text())
    document["config"]["backend"]["model"] = f"lab/{name}"
    for section, values in sections.items():
        document["config"][section] |= values
    for phase in document["report"].values() if edit else ():
        edit(phase)
    return {f"{name}/benchmark.json": json.dumps(document)}


def scaled(rate, steps=1):
    """torchrun joins the steps of its processes. Up to 0.4 it adds their rates, and later it takes the mean."""

    def edit(phase):
        phase["throughput"]["value"] *= rate
        phase["latency"]["values"] *= steps
        phase["latency"]["count"] *= steps

    return edit


def tracker(kwh, kg):
    return json.dumps({"energy_consumed": kwh, "emissions": kg, "latitude": 52.52})


TRAINING, OLD, NEW = "optimum-training-rate/run", "optimum-torchrun-energy/v0.4.0", "optimum-torchrun-energy/v0.6.0"
ACCUMULATED = {"training_arguments": {"per_device_train_batch_size": 8, "gradient_accumulation_steps": 4}}
FILES = {
    **case("optimum-training-rate", "training"),
    **changed(TRAINING, "added", scaled(2, 2), launcher=TORCHRUN, backend=BOTH_GPUS),
    **changed(TRAINING, "averaged", scaled(1, 2), launcher=TORCHRUN, backend=BOTH_GPUS),
    **changed(TRAINING, "one-process", backend=BOTH_GPUS),
    **changed(TRAINING, "spread", backend=BOTH_GPUS | {"device_map": "auto"}),
    **changed(TRAINING, "accumulated", scaled(4), scenario=ACCUMULATED),
    "bare/benchmark_report.json": json.dumps(json.loads((CASES / TRAINING / "benchmark.json").read_text())["report"]),
    **case("optimum-torchrun-energy", "torchrun"),
    **changed(OLD, "development", environment={"optimum_benchmark_version": "0.5.0.dev0"}),
    **changed(NEW, "nodes", launcher={"min_nodes": 2, "max_nodes": 2}),
    **case("co2-dropped", "co2"),
    **changed(NEW, "iterations"),
    "iterations/generate_codecarbon.json": tracker(0.0011, 0.00044),
    "iterations/prefill_codecarbon.json": "{",
    "no-run/prefill_codecarbon.json": tracker(1, 1),
}


@pytest.mark.parametrize(
    ("path", "rate"),
    [
        ("training", 16),
        ("bare", 16),
        ("added", 32),
        ("averaged", 32),
        ("one-process", 32),
        ("spread", 16),
        ("accumulated", 64),
    ],
)
def test_the_training_rate_is_one_steps_samples_over_its_time(built, path, rate):
    rates = {name: row["samples_per_s"] for name, row in phases(built, "fct_throughput", path).items()}
    assert rates == pytest.approx({"warmup": rate, "train": rate, "overall": rate})


def test_the_reported_training_rate_is_kept_in_a_finding(built):
    finding = findings(built, "training")["work_miscounted"]
    assert (finding["reported_value"], finding["corrected_value"]) == (320, 16)


def test_the_work_of_training_is_its_overall_energy_and_its_train_rate(built):
    energy = one(built, "fct_energy", "training")
    assert (energy["phase"], energy["phase_role"], energy["total_energy_wh"]) == ("overall", "work", pytest.approx(1.3))
    assert one(built, "mart_throughput_ranking", "training")["phase"] == "train"


@pytest.mark.parametrize(("path", "is_flagged"), [("torchrun/v0.4.0", 1), ("development", 1), ("torchrun/v0.6.0", 0)])
def test_the_energy_of_all_processes_is_set_against_the_tokens_of_all(built, path, is_flagged):
    assert one(built, "mart_energy_ranking", path)["gpu_j_per_token"] == pytest.approx(0.45)
    assert ("work_miscounted" in findings(built, path)) == is_flagged


def test_the_prompts_of_all_processes_count_too(built):
    assert phases(built, "fct_energy", "torchrun/v0.4.0")["prefill"]["tokens"] == 8 * 128


def test_one_nodes_energy_is_not_set_against_the_work_of_several(built):
    assert {(row["tokens"], row["queries"]) for row in of(built, "fct_energy", "nodes")} == {(None, None)}


def co2(built, path):
    return {name: row["co2_kg"] for name, row in phases(built, "fct_energy", path).items()}


def test_co2_comes_from_the_trackers_files(built):
    assert co2(built, "co2") == pytest.approx({"prefill": 0.006, "decode": 0.012})
    assert co2(built, "torchrun/v0.6.0") == {"prefill": None, "decode": None}


def test_a_tracked_generation_shows_that_prefill_was_subtracted(built):
    assert one(built, "mart_energy_ranking", "co2")["gpu_wh_per_1000_queries"] == pytest.approx(300)
    assert findings(built, "co2") == {}


def test_co2_is_that_of_one_iteration_and_a_broken_file_costs_only_itself(built):
    assert co2(built, "iterations") == pytest.approx({"prefill": 4e-6, "decode": 4e-5})
    assert outcome(built, "iterations/prefill_codecarbon.json")[0] == "rejected"
    assert "52.52" not in str(built.everything())


def test_a_trackers_file_alone_is_no_run(built):
    assert outcome(built, "no-run/prefill_codecarbon.json")[0] == "skipped"
    assert of(built, "dim_runs", "no-run") == []
