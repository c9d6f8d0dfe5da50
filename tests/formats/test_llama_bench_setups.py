"""What tells llama-bench's runs apart: settings, devices, a wrapper's keys and a document's words."""

import json

import pytest

from support import ROOT, write
from support.llama_bench import BATCHED, HEADER, ROW, record, runs_of, settings_of, table, wrapped
from support.one_file import Read
from support.tables import Tables

CASES = ROOT / "tests" / "cases" / "setups"
NEW = {"use_mmap": None, "use_direct_io": None, "build_commit": "new", "test_time": "2027-01-01T00:00:00Z"}
UPGRADES = {
    "default": ({}, {"load_mode": "auto", "lazy_mode": "auto", "repack": True, "n_gpu_layers": -1}),
    "first-default": ({}, {"load_mode": "mmap"}),
    "unmapped": ({"use_mmap": False}, {"load_mode": "none"}),
    "direct": ({"use_direct_io": True}, {"load_mode": "dio"}),
    "retired": ({"defrag_thold": -1.0}, {"load_mode": "auto"}),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    names = ("llama-device", "llama-load-mode-history", "llama-metal-name", "variants-in-one-file")
    files = {f"{name}/{path.name}": path.read_bytes() for name in names for path in (CASES / name).rglob("*.*")}
    for name, (old, new) in UPGRADES.items():
        model = {"model_filename": f"{name}.gguf", "n_gpu_layers": 99}
        files[f"{name}.jsonl"] = record(**model | old) + record(**model | NEW | new)
    modes = [{"load_mode": mode, "avg_ts": rate} for rate, mode in enumerate(["auto", "mmap", "none"], 1)]
    files["modes.jsonl"] = "".join(
        record(model_filename="modes.gguf", lazy_mode="auto", **NEW | mode) for mode in modes
    )
    sweep = [{"model_filename": "swept.gguf", "n_batch": size, "avg_ts": size} for size in (64, 256)]
    files["swept/bare.jsonl"] = "".join(record(**test) for test in sweep)
    files["swept/wrapped.jsonl"] = "".join(
        wrapped(test, build="hip", b=f"-b {test['n_batch']}", max_temp_c=test["n_batch"]) for test in sweep
    )
    files["lm.md"] = table(model="lm").replace("ngl", "lm").replace("99", "none")
    files["chunks.md"] = table(50, "chunks") + table(60, "chunks").replace("ngl", "n_ubatch").replace("99", "4096")
    files["notes.md"] = "# Notes\n\nBefore:\n" + table(10, "notes") + "\nAfter:\n" + table(20, "notes")
    return Tables(tmp_path_factory.mktemp("warehouse")).build(write(tmp_path_factory.mktemp("files"), files))


@pytest.mark.parametrize("name", UPGRADES)
def test_an_upgrade_continues_the_history(built, name):
    assert built.column("select count(*) from dim_runs where model = ? group by series_id", name) == [2]


def test_an_upgrade_shows_its_regression_and_keeps_the_old_keys(built):
    change = built.row("from mart_changes where model = 'history-8b'")
    assert (change["verdict"], round(change["change_pct"])) == ("regression", -33)
    old = "select settings ->> 'use_mmap', settings ->> 'load_mode' from dim_runs where model = 'unmapped'"
    assert [*built.row(old + " and tool_version not like 'new%'").values()] == ["0", "none"]
    assert built.value("select settings ->> 'load_mode' from dim_runs where model = 'lm'") == "none"


def test_the_modes_of_one_sweep_stay_apart(built):
    assert built.column("select tokens_per_s from mart_throughput_ranking where model = 'modes'") == [3, 2, 1]


def test_the_cases_name_the_device_that_ran(built):
    found = built.rows("select distinct hardware, devices from dim_runs where model = 'device-8b'")
    assert found == [{"hardware": "NVIDIA GeForce RTX 3060", "devices": 1}]
    assert built.value("select hardware from dim_runs where source_path like '%mac.md'") == "Apple M4 Max"


def test_a_wrappers_keys_part_two_builds(built):
    rows = built.rows("from mart_throughput_ranking where model = 'variant-8b' order by rank")
    assert [row["tokens_per_s"] for row in rows] == [1200, 500]
    assert "build=hip" in rows[0]["differs_by"]
    assert "build=wmma" in rows[1]["differs_by"]
    assert not built.rows("from mart_changes where model = 'variant-8b'")


def test_a_test_saved_bare_and_wrapped_is_one_run_and_its_sweep_stays_whole(built):
    rows = built.rows("select source_path, settings ->> 'build' as build from dim_runs where model = 'swept'")
    assert rows == [{"source_path": "swept/wrapped.jsonl", "build": "hip"}] * 2
    assert built.column("select sweep_size from mart_batch_scaling where model = 'swept'") == [2, 2]


def test_the_bare_copy_keeps_the_wrappers_keys_when_that_file_is_gone(tables, tmp_path):
    tables.build(write(tmp_path, {"bare.jsonl": record(), "wrapped.jsonl": wrapped({}, build="hip")}))
    (tmp_path / "wrapped.jsonl").unlink()
    assert tables.build(tmp_path).value("select settings ->> 'build' from dim_runs") == "hip"


def test_bare_tests_that_only_lost_keys_would_tell_apart_are_neither_repeats_nor_history(tables, tmp_path):
    tests = [{"test_time": f"2026-01-0{day}T00:00:00Z", "avg_ts": day} for day in (1, 2, 3, 4)]
    kept = wrapped(tests[2], build="hip") + wrapped(tests[3], build="wmma")
    tables.build(write(tmp_path, {"bare.jsonl": "".join(record(**test) for test in tests), "wrapped.jsonl": kept}))
    assert tables.column("select tokens_per_s from mart_throughput_ranking order by rank") == [4, 3, 2, 1]


def test_a_table_without_a_batch_column_ran_at_the_default(built):
    assert built.column("select batch_size from mart_batch_scaling where model = 'chunks' order by 1") == [512, 2048]


def test_both_tables_under_one_heading_are_ranked(built):
    rows = built.rows("from mart_throughput_ranking where model = 'notes' order by rank")
    assert [(row["tokens_per_s"], row["new_tokens"], row["depth"]) for row in rows] == [(20, 128, 0), (10, 128, 0)]
    assert "after" in rows[0]["differs_by"].lower()


@pytest.mark.parametrize(
    ("changes", "hardware", "devices"),
    [
        ({}, "2x A40 + T4", 3),
        ({"devices": "CUDA2/CUDA0"}, "T4 + A40", 2),
        ({"devices": "CUDA0/CUDA2", "split_mode": "none", "main_gpu": 1}, "T4", 1),
        ({"tensor_split": "1.00"}, "A40", 1),
        ({"tensor_split": "0.00/0.50/10.00"}, "A40 + T4", 2),
        ({"n_gpu_layers": 0}, "2x A40 + T4", None),
        ({"devices": "none"}, "Xeon", None),
        ({"backends": "CUDA,Vulkan"}, "2x A40 + T4", None),
        ({"backends": "CUDA,Vulkan", "devices": "Vulkan0"}, "2x A40 + T4", None),
        ({"backends": "Vulkan", "gpu_info": "Intel(R) UHD Graphics 770, T4"}, "T4", 1),
        ({"backends": "Vulkan", "gpu_info": "AMD Radeon Graphics"}, "AMD Radeon Graphics", 1),
        ({"backends": "Vulkan", "gpu_info": "T4, T4, AMD Ryzen 9 9950X 16-Core Processor"}, "2x T4", 2),
        ({"backends": "Vulkan", "gpu_info": "Radeon 8060S Graphics (RADV GFX1151), T4"}, "T4", 1),
        (
            {"backends": "Vulkan", "gpu_info": "Intel(R) Arc(TM) Graphics, Intel(R) Arc(TM) A770"},
            "Intel(R) Arc(TM) A770",
            1,
        ),
        (
            {"backends": "Vulkan", "gpu_info": "Radeon Graphics (RADV GFX1201), T4"},
            "Radeon Graphics (RADV GFX1201) + T4",
            2,
        ),
        ({"backends": "Vulkan", "gpu_info": "AMD Ryzen 7, T4", "devices": "Vulkan0"}, "AMD Ryzen 7", 1),
        ({"backends": "ROCm", "gpu_info": "Radeon RX 7800, AMD Ryzen 7"}, "Radeon RX 7800 + AMD Ryzen 7", None),
        ({"backends": "ROCm", "gpu_info": "AMD Radeon Graphics, AMD Radeon Graphics"}, "2x AMD Radeon Graphics", 2),
        ({"backends": "CUDA,RPC", "gpu_info": "T4"}, "T4", None),
        ({"backends": "CUDA,RPC", "gpu_info": "T4, T4", "rpc_servers": ""}, "2x T4", 2),
        ({"gpu_info": "T4", "rpc_servers": "ann-pc:50052"}, "T4", None),
    ],
)
def test_the_devices_that_ran(tmp_path, changes, hardware, devices):
    machine = {"gpu_info": "A40, A40, T4", "cpu_info": "Xeon", "backends": "CUDA", "n_gpu_layers": 99}
    (run,) = runs_of(tmp_path, record(**machine | changes))
    assert (run.hardware, run.devices) == (hardware, devices)


@pytest.mark.parametrize(
    "results", [table(), BATCHED + "| 8 | 2 | 1 | 10 | 0.1 | 80.00 | 0.1 | 20.00 | 0.2 | 50.00 |\n"]
)
def test_vulkans_log_says_which_gpu_is_integrated(tmp_path, results):
    log = "ggml_vulkan: 0 = Odd Chip (radv) | uma: 1\nggml_vulkan: 1 = AMD Radeon Graphics (radv) | uma: 0\n"
    (run,) = runs_of(tmp_path, log + results.replace("CUDA", "Vulkan"))
    assert (run.hardware, run.devices) == ("AMD Radeon Graphics", 1)


PROCESSORS = {"cpu_info": "Xeon"}, {"cpu_info": "Atom"}
APART = {
    "some-layers": [cpu | {"n_gpu_layers": 10} for cpu in PROCESSORS],
    "no-layers": [cpu | {"n_gpu_layers": 0} for cpu in PROCESSORS],
    "experts": [cpu | {"n_cpu_moe": 8} for cpu in PROCESSORS],
    "cache": [cpu | {"no_kv_offload": True} for cpu in PROCESSORS],
    "overrides": [cpu | {"tensor_buft_overrides": "exps=CPU"} for cpu in PROCESSORS],
    "fitted": [cpu | {"fit_target": 1024, "n_gpu_layers": -1} for cpu in PROCESSORS],
    "remote": [{"rpc_servers": ""}, {"rpc_servers": "ann-pc:50052"}],
    "other-remote": [{"rpc_servers": "ann-pc:50052"}, {"rpc_servers": "10.1.2.3:50052"}],
    "listed-remotes": [{"rpc": ["ann-pc:50052"]}, {"rpc": ["ann-pc:50052", "ann-pc:50053"]}],
    "clock": [{"gpu_clock_mhz": 1005}, {"gpu_clock_mhz": 1593}],
    "memory-speed": [{"ram": {"speed_mhz": 4800}}, {"ram": {"speed_mhz": 6000}}],
    "frequency": [{"cpu_freq_ghz": 2.4}, {"cpu_freq_ghz": 3.65}],
    "tdp": [{"tdp_watts": 85}, {"tdp_watts": 120}],
    "network": [{"network_latency_ms": 1}, {"network_latency_ms": 20}],
}
POOLED = {
    "all-layers": PROCESSORS,
    "gpu-overrides": [cpu | {"tensor_buft_overrides": "exps=CUDA0", "n_gpu_layers": -1} for cpu in PROCESSORS],
    "no-remote": [{}, {"rpc_servers": ""}],
    "other-port": [{"rpc_servers": "ann-pc:50052"}, {"rpc_servers": "ann-pc:50060"}],
    "mean-clock": [{"avg_clock_mhz": 1980}, {"avg_clock_mhz": 1995}],
    "sensed-clock": [{"sensors": {"sclk_mhz": 1980}}, {"sensors": {"sclk_mhz": 1995}}],
    "exact-clock": [{"gpu_clock_mhz": 1987.4}, {"gpu_clock_mhz": 1991.2}],
    "measured": [{"wall_clock_s": n, "power_w": n, "temp_c": n, "vram_mib": n} for n in (61, 62)],
}


@pytest.fixture(scope="module")
def pairs(tmp_path_factory):
    machine = {"gpu_info": "T4", "backends": "CUDA"}
    files = {
        f"{name}.jsonl": "".join(
            record(**machine | test, model_filename=f"{name}.gguf", avg_ts=rate) for rate, test in enumerate(tests, 1)
        )
        for name, tests in (APART | POOLED).items()
    }
    return Tables(tmp_path_factory.mktemp("warehouse")).build(write(tmp_path_factory.mktemp("files"), files))


@pytest.mark.parametrize("name", APART | POOLED)
def test_what_was_chosen_parts_two_runs_and_what_was_measured_does_not(pairs, name):
    rates = pairs.column("select tokens_per_s from mart_throughput_ranking where model = ? order by rank", name)
    assert rates == ([2, 1] if name in APART else [1.5])


def test_no_address_of_a_server_is_kept(pairs):
    stored = str(pairs.column("select settings from dim_runs"))
    assert not [part for part in ("ann", "10.1", "50052") if part in stored]


def test_defaults_and_false_are_kept(tmp_path):
    settings = settings_of(tmp_path, record())
    assert (settings["poll"], settings["no_kv_offload"], settings["split_mode"]) == (50, 0, "layer")


@pytest.mark.parametrize("is_beside", [False, True])
def test_only_the_settings_among_a_scripts_keys_are_kept(tmp_path, is_beside):
    keys = {
        "build": "hip",
        "hipblaslt": False,
        "power_limit_w": 250,
        "system": {"governor": "performance", "hostname": "ann-pc", "mem_free": 1234, "user": "ann"},
        "env": {"GGML_VK_DISABLE_F16": "1", "HOME": "ann", "LLAMA_API_KEY": "ann"},
        "cmd": "AMD_VULKAN_ICD=RADV /home/ann/build-vk/bin/llama-bench -m /home/ann/tiny.gguf -hft ann --numa isolate",
        "avg_power_w": 80,
        "vram": "12 GiB",
        "drift": 0.123456,
        "start_time": 1754303824737,
        "mode": "pp",
        "value": 16,
        "model": "tiny.gguf",
        "notes": "ann was here",
        "saved_in": "/home/ann/out",
        "hf_token": "ann",
    }
    bare = settings_of(tmp_path, record())
    found = settings_of(tmp_path, record(**keys) if is_beside else wrapped({}, **keys))
    assert found == bare | {
        "build": "hip",
        "hipblaslt": 0,
        "power_limit_w": 250,
        "system.governor": "performance",
        "env.GGML_VK_DISABLE_F16": 1,
        "env.AMD_VULKAN_ICD": "RADV",
        "program": "build-vk",
        "numa": "isolate",
    }


def test_the_keys_that_hold_the_records_tell_them_apart(tmp_path):
    tests = [json.loads(record())]
    runs = runs_of(tmp_path, json.dumps({"driver": "6.4", "cuda": {"pp": tests, "tg": tests}, "vulkan": tests}))
    assert [(run.heading, json.loads(run.settings)["driver"]) for run in runs] == [
        ("cuda", "6.4"),
        ("cuda", "6.4"),
        ("vulkan", "6.4"),
    ]


@pytest.mark.parametrize(
    ("name", "above", "headings"),
    [
        ("a.md", ["# All\n## [ROCm](https://a.org/b)\n", "## Vulkan\n```\n# comment\n```\n"], ["ROCm", "Vulkan"]),
        ("a.md", ["# ROCm\n## Results\n", "# Vulkan\n## Results\n"], ["Results, ROCm", "Results, Vulkan"]),
        ("a.md", ["# A\nWith the old driver:\n", "With the new driver:\n"], ["A, old", "A, new"]),
        ("a.md", ["# A\n", ""], ["A, table 1", "A, table 2"]),
        ("a.log", ["=== build hip ===\n", "=== build vulkan ===\n"], ["hip", "vulkan"]),
        ("a.log", ["=== hip ===\nMon 10:00:01\n", "real 1m2s\n=== hip ===\nMon 10:02:07\n"], [None, None]),
        ("a.log", ["=== hip ===\n", ""], ["hip", None]),
    ],
)
def test_headings(tmp_path, name, above, headings):
    text = "".join(words + table(rate) for rate, words in enumerate(above, 1))
    assert [run.heading for run in runs_of(tmp_path, text, name)] == headings


def test_a_command_gives_what_its_table_leaves_out(tmp_path):
    line = "$ GGML_X=1 HF_TOKEN=ann ./llama-bench \\\n  -m /home/ann/a.gguf --rpc ann:5001,ann:5002 | tee out\n"
    found = Read(tmp_path, "a.md", f"# A\n```\n{line}```\n{HEADER}{ROW}\n{HEADER}{ROW}\nOther:\n{HEADER}{ROW}")
    told = [
        [json.loads(run.settings).get(key) for key in ("env.GGML_X", "model_file", "rpc_server_count")]
        for run in found.of("runs")
    ]
    assert told == [[1, "a.gguf", 2], [1, "a.gguf", 2], [None, None, None]]
    assert "ann" not in str(found.rows)
