import csv
import json

import pyarrow.parquet as pq
import pytest

from share.readers_of_exports import contents
from support import SAMPLES, SHARED, expected, write
from support.results import energy_config, energy_report, llama_log
from support.tables import Tables

STOCK = SAMPLES / "stages/generated/aceso_stock_layout"
TRAIN = "data/train-00000-of-00001.parquet"


def lines(path):
    with path.open(newline="") as stream:
        return list(csv.reader(stream))


def numbers(path):
    """As Aceso's plotting scripts read a table."""
    return [[float(cell) for cell in line[1:]] for line in lines(path)[1:]]


def phase(gpu, unit="tokens/kWh"):
    return {"energy": {"unit": "kWh", "cpu": 1.0, "ram": 0.5, "gpu": gpu, "total": gpu + 1.5}} | {
        "efficiency": {"unit": unit, "value": 100 / (gpu + 1.5)}
    }


def generation(day, gpu, hardware="a100", preprocess="preprocess"):
    report = {preprocess: phase(0.1, "samples/kWh"), "prefill": phase(gpu), "decode": phase(2 * gpu)}
    return {
        f"runs/text_generation/{hardware}/acme/big/2026-03-0{day}-10-00-00/benchmark_report.json": json.dumps(report)
    }


def aceso(size, config, time_ms, predicted_ms=None, tree="logs-large/aceso", family="gpt", batch=64):
    folder = f"{family}/{size}/csv"
    files = {
        f"{tree}/runtime/{folder}/{config}_stage{stage}_rank{rank}.csv": (
            f"global_batch_size,time,max_reserved\n{batch},{time_ms - rank},{memory}\n"
        )
        for stage, rank, memory in [(0, 0, 100), (1, 1, 300), (1, 2, 200)]
    }
    if predicted_ms:
        files[f"{tree}/configs/{folder}/info_{config}.csv"] = (
            "stage-index,time,memory(total),memory(normal),memory(reserved)\n"
            f"stage-0,{predicted_ms},900,800,100\nstage-1,{predicted_ms - 5},330,310,20\n"
        )
    return files


@pytest.fixture(scope="module")
def made_up(tmp_path_factory):
    files = {
        **generation(1, 1.0),
        **generation(2, 2.0),
        "runs/text_generation/a100/acme/big/2026-03-01-10-00-00/benchhouse.yml": "labels: {round: first}",
        "runs/text_generation/a100/acme/big/2026-03-03-10-00-00/error.log": "RuntimeError: out of memory\n",
        **generation(1, 3.0, "h100", "preprocess_dataset"),
        "runs/text_classification/a100/acme/small/2026-03-01-10-00-00/benchmark_report.json": energy_report(),
        "runs/text_classification/a100/acme/small/2026-03-01-10-00-00/benchmark_config.json": energy_config("x/y"),
        **aceso("13B", "slow", 4000, 4100),
        **aceso("13B", "slow_but_large", 6000, 6500, batch=128),
        **aceso("13B", "baseline", 1000, tree="logs-large/megatron"),
        **aceso("350M", "only_run", 1234.56),
        **aceso("39B", "beyond", 9000, 9000),
        **aceso("1_3B", "small", 2000, 2500, tree="logs/aceso"),
        **aceso("7B", "seven", 7000, 7000, family="llama"),
        **aceso("900M", "nine", 900, 900, family="llama"),
        "models/8-11-512-tiny-7b/first.yml": llama_log(),
        "models/8-11-512-tiny-7b/again.yml": llama_log("2026_03_03-10_00_00.1", decode_us=30_000),
        "models/8-11-512-=cmd/log.yml": llama_log("2026_03_04-10_00_00.1"),
    }
    return Tables(tmp_path_factory.mktemp("warehouse")).build(write(tmp_path_factory.mktemp("scripts"), files))


def test_hugs_energy_holds_the_latest_good_run_as_reported(run, made_up, tmp_path):
    write(tmp_path, {TRAIN: "the script's", "data/train-00001-of-00002.parquet": "the script's"})
    run("export", tmp_path, "--as", "hugs-energy", "-w", made_up.folder)
    classified, generated, other = pq.read_table(tmp_path / TRAIN).to_pylist()
    assert generated == {
        "task": "text_generation",
        "org": "acme",
        "model": "big",
        "hardware": "a100",
        "date": "2026-03-02-10-00-00",
        "preprocess": phase(0.1, "samples/kWh"),
        "prefill": phase(2.0) | {"efficency": phase(2.0)["efficiency"]},
        "decode": phase(4.0),
        "forward": None,
    }
    assert (other["hardware"], other["preprocess"]) == ("h100", generated["preprocess"])
    assert (classified["model"], classified["decode"], classified["forward"]["energy"]["gpu"]) == ("small", None, 0.002)
    assert (tmp_path / "data/train-00001-of-00002.parquet").exists()  # a folder has no history to restore it from

    run("export", tmp_path, "--as", "hugs-energy", "-w", made_up.folder, "--label", "round=first")
    assert pq.read_table(tmp_path / TRAIN)["date"].to_pylist() == ["2026-03-01-10-00-00"]


def test_aceso_has_the_best_config_of_each_size(run, made_up, tmp_path):
    done = run("export", tmp_path, "--as", "aceso", "-w", made_up.folder)
    assert set(contents(tmp_path)) == {
        f"perf_model_{metric}_{table}.csv"
        for metric in ("time", "mem")
        for table in ("large_gpt", "small_gpt", "large_llama")
    }
    assert numbers(tmp_path / "perf_model_time_large_gpt.csv") == [[1.23456, 0, 0, 0, 6], [0, 0, 0, 0, 6.5]]
    assert [line[-1] for line in numbers(tmp_path / "perf_model_mem_large_gpt.csv")] == [300, 310, 20]
    assert numbers(tmp_path / "perf_model_time_small_gpt.csv") == [[2], [2.5]]
    assert lines(tmp_path / "perf_model_time_large_llama.csv")[0] == ["size", "900M", "7B"]
    assert "no place for 39B" in done.err
    assert "350M: the best config has no prediction" in done.err


def test_aceso_never_mixes_hardware(run, tables, tmp_path):
    files = aceso("13B", "a", 1000, 1000, tree="one") | aceso("350M", "b", 500, 500, tree="two")
    tables.build(write(tmp_path / "raw", files | {"benchhouse.yml": "paths: ['{hardware}/*']"}))
    flags = ["export", tmp_path / "out", "--as", "aceso", "-w", tables.folder]
    assert "one and two" in run(*flags, status=1).err
    run(*flags, "--label", "hardware=two")
    assert numbers(tmp_path / "out/perf_model_time_large_gpt.csv")[0] == [0.5, 0, 0, 0, 0]


def test_llama_cpp_keeps_reruns_and_names(run, made_up, tmp_path):
    run("export", tmp_path, "--as", "llama-cpp", "-w", made_up.folder)
    _, formula, first, again = lines(tmp_path / "models.csv")
    assert formula[3] == "'=cmd"
    assert ",".join(first) == "8,11,512,tiny-7b,4,,,,10.0,2.0,0.01,10,20,11,100000,500,40000,100,100.0,500.0,110000.0"
    assert again[-3] == "333.33"


def test_llama_cpp_differs_from_the_script_only_on_purpose(run, samples, tmp_path):
    sweep = SAMPLES / "throughput/generated/sweep"
    run("export", tmp_path, "--as", "llama-cpp", "-w", samples.folder, "--source", sweep)
    header, *ours = lines(tmp_path / "models.csv")
    assert all("-" in row[3] for row in ours)
    assert sum(row.count("") for row in ours) == 4  # prefill at batch size 1, of two models
    with_faults = [[cell.replace("-", "") or "0.0" for cell in row] for row in ours]
    script_header, *scripts = lines(SHARED / "expected/llamacpp_analysis_py_models.csv")
    assert (header, sorted(with_faults)) == (script_header, sorted(scripts))


def test_aceso_differs_from_the_script_only_on_purpose(run, samples, tmp_path):
    run("export", tmp_path, "--as", "aceso", "-w", samples.folder, "--source", STOCK)
    time, memory = "perf_model_time_large_gpt.csv", "perf_model_mem_large_gpt.csv"
    assert set(contents(tmp_path)) == {time, memory}
    script_memory = (STOCK / "results" / memory).read_bytes()
    assert (tmp_path / memory).read_bytes() == script_memory.replace(b"25326", b"25426")  # the fullest rank
    ours, scripts = lines(tmp_path / time), lines(STOCK / "results" / time)
    assert (ours[0], [line[0] for line in ours]) == (scripts[0], [line[0] for line in scripts])
    for seconds, milliseconds in zip(numbers(tmp_path / time), numbers(STOCK / "results" / time), strict=True):
        assert [1000 * value for value in seconds] == pytest.approx(milliseconds, abs=0.03)  # the slowest rank
    right = {pair["size"]: pair for pair in expected("aceso_pairs.csv") if "3stages" not in pair["config"]}
    right_s = [right[size]["actual_time_ms"] / 1000 if size in right else 0 for size in ours[0][1:]]
    assert numbers(tmp_path / time)[0] == pytest.approx(right_s, abs=1e-9)
