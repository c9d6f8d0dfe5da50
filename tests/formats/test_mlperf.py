import json
from datetime import datetime, timedelta

import pytest

from support import write
from support.one_file import Read
from support.tables import Tables

BEGIN = datetime(2026, 4, 3, 10, 0, 0)
OFFLINE = "Samples per second: 10\nTokens per second: 1000\n"
STREAM = "QPS w/ loadgen overhead : 4\nMean latency (ns) : 250000000\n90.00 percentile latency (ns) : 300000000\n"
SERVER = (
    "Completed samples per second : 9.5\nScheduled samples per second : 10\nMean First Token latency (ns) : 1000000\n"
    "99.00 percentile first token latency (ns) : 400000000\nttft_latency (ns): 450000000\ntarget_qps : 10\n"
)


def summary(scenario="Offline", lines=OFFLINE, verdict="VALID", duration_ms=600000):
    return (
        f"{'=' * 48}\nMLPerf Results Summary\n{'=' * 48}\nScenario : {scenario}\nMode     : PerformanceOnly\n"
        f"Result is : {verdict}\n  Min duration satisfied : {'Yes' if verdict == 'VALID' else 'NO'}\n"
        f"{lines}min_duration (ms): {duration_ms}\n"
    )


def stamp(seconds):
    return (BEGIN + timedelta(seconds=seconds)).strftime("%m-%d-%Y %H:%M:%S.000")


def detail(queries=1, samples=1000):
    entries = {
        "loadgen_version": "5.1.0 @ abc",
        "power_begin": stamp(0),
        "power_end": stamp(100),
        "generated_query_count": 99999,
        "result_query_count": queries,
        "generated_samples_per_query": samples,
    }
    return "".join(f":::MLLOG {json.dumps({'key': k, 'value': v, 'time_ms': 1})}\n" for k, v in entries.items())


def power(seconds=range(-20, 120)):
    """360 W within the window, but for one second without a reading, and 50 W around it."""
    watts = {second: -1 if second == 7 else 360 if 0 < second < 100 else 50 for second in seconds}
    return "".join(f"Time,{stamp(s)},Watts,{w}.0,Volts,230,Ch1,Watts,1.0,Volts,230\n\n" for s, w in watts.items())


def run(system, folder, summary, detail=None, power=None):
    files = {"mlperf_log_summary.txt": summary, "mlperf_log_detail.txt": detail, "spl.txt": power}
    return {f"closed/Lab/results/{system}/{folder}/{name}": text for name, text in files.items() if text}


def system(name, accelerator, count, nodes="1", framework="PyTorch"):
    fields = {"accelerator_model_name": accelerator, "accelerators_per_node": count, "number_of_nodes": nodes}
    fields |= {"host_processor_model_name": "Xeon", "host_processors_per_node": 1, "framework": framework}
    return {f"closed/Lab/systems/{name}.json": json.dumps(fields)}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    offline, stream = "llm/Offline/performance/run_1", summary("Single Stream", STREAM)
    files = {
        **system("big", "H100", 4, nodes="2"),
        **system("cpu", "N/A", "0"),
        **system("typo", "N/A", "0", framework="TensorRT"),
        **run("big", offline, summary(), detail(), power()),
        **run("big", "llm/Offline/performance/ranging", summary()),
        **run("big", "llm/Offline/TEST01/performance/run_1", summary()),
        **run("big", "llm/Interactive/performance/run_1", summary("Server", SERVER)),
        **run("cpu", "net/singlestream/performance/run_1", stream, detail(400, 1), power()),
        **run("cpu", "net/multistream/performance/run_1", stream, detail(400, 1), power()),
        **run("typo", offline, summary(duration_ms=0)),
        **run("invalid", offline, summary(verdict="INVALID")),
        **run("gap", offline, summary(), detail(), power(range(60))),
        **run("zone", offline, summary(), detail(), power(range(3600, 3700))),
        **run("alone", offline, summary(), None, power()),
        **run("broken", offline, summary(), detail(), "Time,yesterday,Watts,5,Volts,1\n"),
    }
    return Tables(tmp_path_factory.mktemp("warehouse")).build(write(tmp_path_factory.mktemp("files"), files))


def test_hardware_comes_from_the_system_file_where_that_is_believable(built):
    rows = built.rows("select distinct settings ->> 'system' as name, hardware from dim_runs where name != hardware")
    assert {row["name"]: row["hardware"] for row in rows} == {"big": "8x H100", "cpu": "Xeon"}
    assert built.value("select count(*) from dim_runs where hardware = 'typo'") == 1


def test_only_valid_performance_runs_are_ranked(built):
    assert sorted(built.column("select error from dim_runs where status = 'invalid'")) == [
        "LoadGen marked it INVALID: min duration not satisfied",
        "it is a test run (TEST01), not a result",
        "it is a test run (ranging), not a result",
    ]
    ranked = built.rows("from mart_throughput_ranking inner join dim_runs using (run_id)")
    assert len(ranked) == 8
    assert {row["status"] for row in ranked} == {"ok"}
    assert not [row for row in ranked if "latest_run" in (row["flags"] or "")]


def test_an_inferred_copy_counts_once(built):
    assert "/singlestream/" in built.value("select source_path from dim_runs where model = 'net'")
    assert "a copy" in built.value("select message from source_files where path like '%multistream%summary.txt'")


def test_energy_is_that_of_the_timed_window(built):
    rows = {row["model"]: row for row in built.rows("from fct_energy inner join dim_runs using (run_id)")}
    columns = ("total_energy_wh", "boundary", "queries", "tokens", "efficiency_per_kwh", "gpu_energy_wh", "started_at")
    assert {model: [row[name] for name in columns] for model, row in rows.items()} == {
        "llm": [10, "wall", 1000, 100_000, 10_000_000, None, BEGIN],
        "net": [10, "wall", 400, None, 40_000, None, BEGIN],
    }
    assert built.value("select count(*) from fct_energy") == 2


def test_doubts(built):
    found = {row["hardware"]: row["message"] for row in built.rows("from mart_findings")}
    assert found.keys() == {"typo", "gap", "zone", "alone"}
    assert "only 0 s" in found["typo"]
    assert "no reading for 41 s" in found["gap"]
    assert "clocks" in found["zone"]
    assert "mlperf_log_detail.txt" in found["alone"]


def test_a_broken_power_log_does_not_take_the_result_with_it(built):
    assert "line 1: the time should be like" in built.value(
        "select message from source_files where status = 'rejected'"
    )
    assert built.value("select tokens_per_s from mart_throughput_ranking where hardware = 'broken'") == 1000


def test_a_server_competes_under_its_latency_limit_not_its_target_rate(built):
    row = built.row("from fct_throughput where workload like '%Interactive%'")
    assert row["workload"] == "llm benchmark, Interactive scenario, time to first token within 450 ms"
    assert (row["samples_per_s"], row["ttft_p99_s"], row["offered_requests_per_s"]) == (9.5, 0.4, None)


def test_a_summary_outside_a_submission_under_any_name(tmp_path):
    found = Read(tmp_path, "console.log", "starting\n" + summary().replace("\n", "\r\n") + "\0")
    assert [(run.model, run.hardware, run.status) for run in found.of("runs")] == [(None, None, "ok")]
    assert [result.tokens_per_s for result in found.of("mlperf_results")] == [1000]


def test_a_cut_number_is_left_out(tmp_path):
    found = Read(tmp_path, "mlperf_log_summary.txt", summary().partition("00\nmin_duration")[0])
    assert [result.tokens_per_s for result in found.of("mlperf_results")] == [None]
    assert found.notes == ["line 9 was cut off mid-write and is left out"]


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "stopped before its end"), (summary()[:175], "whether the result is valid"), (summary("Burst"), "scenario")],
    ids=["empty", "cut", "scenario"],
)
def test_a_broken_summary_is_rejected_with_its_cause(tmp_path, text, message):
    assert message in Read(tmp_path, "mlperf_log_summary.txt", text).rejection


def test_an_empty_summary_beside_a_log_is_a_failed_run(tables, tmp_path):
    files = run("box", "bert/Offline/performance/run_1", "\n", detail()) | system("box", "L4", 2, nodes="2")
    found = tables.build(write(tmp_path, files)).row("select status, model, hardware, devices, tool from dim_runs")
    assert tuple(found.values()) == ("failed", "bert", "4x L4", 4, "mlperf")


def test_the_test_parameters_are_settings(tmp_path):
    text = summary(lines=OFFLINE + "Test Parameters Used\nperformance_issue_same : 1\n")
    settings = json.loads(Read(tmp_path, "mlperf_log_summary.txt", text).of("runs")[0].settings)
    assert settings == {"scenario": "Offline", "performance_issue_same": "1", "min_duration_ms": "600000"}
