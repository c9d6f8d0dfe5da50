import pytest

from support import write
from support.benchmark_files import around, bench_json, bench_test, serve_result
from support.results import llama_log
from support.tables import Tables


def bandwidth(title, mib_per_s, largest=2**27):
    reads = f"Sequential 128-bit reads\n1024, 90000.0\n{largest}, {mib_per_s}\n"
    return f"{title}\n{reads}Sequential 128-bit writes\n1024, 90000.0\n{largest}, 80000.0\n"


@pytest.fixture(scope="module")
def sweeps(tmp_path_factory):
    prefill = {16: 100, 64: 380, 256: 400, 1024: 390}
    files = {
        "bench.json": bench_json(
            *(bench_test(around(rate), n_prompt=1024, n_ubatch=chunk) for chunk, rate in prefill.items()),
            bench_test(around(350), n_prompt=1024, n_ubatch=256, n_batch=256),
            *(bench_test(around(chunk), n_prompt=1024, n_ubatch=chunk, flash_attn=1) for chunk in (16, 64)),
            *(bench_test(around(10 + chunk), n_ubatch=chunk) for chunk in (16, 64)),
            bench_test(around(10.48576), "on-cpu", gpu=""),
            bench_test(around(5), "beside", model_size=2**20 * 25),
        ),
        "bandwidth.csv": bandwidth("Fictional C1", 20000.0),
        "other/bandwidth.csv": bandwidth("G1", 30000.0),
        "stopped/bandwidth/output.csv": bandwidth("Fictional C2", 70000.0, largest=2**20),
        "stopped/models/2-11-512-logged/log.yml": llama_log(batch=2),
        "stopped/models/8-11-512-logged/log.yml": llama_log("2026_03_02-11_00_00.000000001", batch=8),
        "sweep/bandwidth/output.csv": bandwidth("Fictional C3", 10000.0),
        "sweep/models/2-11-512-beside/log.yml": llama_log(batch=2, model="beside"),
        "sweep/models/8-11-512-beside/log.yml": llama_log("2026_03_02-11_00_00.000000001", batch=8, model="beside"),
        "serve.json": "".join(
            serve_result(rate=rate, duration=duration, max_concurrency=concurrency)
            for rate, concurrency, duration in [
                ("inf", 1, 800),
                ("inf", 8, 200),
                ("inf", 32, 100),
                (1, 8, 1000),
                (1, 32, 1001),
            ]
        ),
    }
    return Tables(tmp_path_factory.mktemp("warehouse")).build(write(tmp_path_factory.mktemp("sweeps"), files))


def test_the_smallest_chunk_within_95_percent_is_advised_for_prefill(sweeps):
    rows = sweeps.rows("from mart_batch_scaling where model = 'tiny' and sweep_size = 4")
    assert [(row["batch_size"], round(row["speedup"], 1), row["is_recommended"]) for row in rows] == [
        (16, 1, False),
        (64, 3.8, True),
        (256, 4, False),
        (1024, 3.9, False),
    ]
    assert {row["batch_kind"] for row in rows} == {"prompt_chunk"}


def test_other_settings_make_another_sweep(sweeps):
    query = "select differs_by from mart_batch_scaling where model = 'tiny' and phase = 'prefill' and sweep_size = 2"
    assert sweeps.column(query) == ["flash_attn=1"] * 2


def test_a_chunk_gives_no_advice_for_decode(sweeps):
    query = "select recommended_batch_size from mart_batch_scaling where model = 'tiny' and phase = 'decode'"
    assert sweeps.column(query) == [None, None]


def test_a_servers_sweep_is_of_parallel_requests_and_not_of_a_rate_that_it_keeps_up_with(sweeps):
    rows = sweeps.rows("from mart_batch_scaling where model = 'acme/chat'")
    assert [(row["batch_size"], row["speedup"]) for row in rows] == [(1, 1), (8, 4), (32, 8)]
    assert {(row["batch_kind"], row["recommended_batch_size"]) for row in rows} == {("parallel_sequences", 32)}


def test_only_decoding_on_the_measured_cpu_has_a_share_of_its_bandwidth(sweeps):
    row = sweeps.row("from mart_batch_scaling where pct_of_bandwidth_limit is not null and format = 'llama_bench'")
    assert (row["model"], row["pct_of_bandwidth_limit"]) == ("on-cpu", pytest.approx(50))


def test_a_folder_ties_a_sweep_to_its_bandwidth_unless_that_measured_only_caches(sweeps):
    rows = sweeps.rows("from mart_batch_scaling where format = 'llama_cpp_log' and phase = 'decode'")
    assert {(row["model"], row["memory_bytes_per_s"]) for row in rows} == {("beside", 10000 * 2**20), ("logged", None)}


def test_a_log_takes_its_models_size_from_another_tool(sweeps):
    query = "select pct_of_bandwidth_limit from mart_batch_scaling where model = 'beside' and phase = 'decode'"
    assert sweeps.column(query) == pytest.approx([25, 25])


def test_the_command(sweeps, command):
    shown = command("scaling", "--model", "tiny", "-w", sweeps.folder).out
    assert shown.count("smallest within 95% of the peak") == 2
    assert "decode" not in shown
    assert "decode" in command("scaling", "--model", "tiny", "--all", "-w", sweeps.folder).out
