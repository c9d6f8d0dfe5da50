import json

import pytest

from benchhouse.error_text.runs import run_error_in_short
from support import write
from support.llama_bench import BATCHED, HEADER, ROW, real, record, runs_of, table, wrapped
from support.one_file import Read

GPU = "ggml_cuda_init: found 1 CUDA devices:\n  Device 0: NVIDIA A40, compute capability 8.6, VMM: yes\n"
TWO_GPUS = GPU + "  Device 1: NVIDIA T4, compute capability 7.5, VMM: yes\n"
LOST = "terminate called after throwing an instance of 'vk::DeviceLostError'\n  what():  submit: ErrorDeviceLost\n"
NO_MODEL = "main: error: failed to load model '/home/ann/big.gguf'\n"


def errors(folder, text, name="out.log"):
    return [run.error for run in runs_of(folder, text, name)]


@pytest.mark.parametrize(
    ("text", "error", "shared"),
    [
        (GPU + LOST, "submit: ErrorDeviceLost", "GPU error"),
        ("/opt/bin/llama-bench() [0x4066fb]\n" + LOST, "submit: ErrorDeviceLost", "GPU error"),
        (HEADER + "Aborted (core dumped)\n", "Aborted", "aborted"),
        (HEADER + "run.sh: line 3: 4711 Killed     ./llama-bench -m a.gguf\n", "Killed", "killed"),
        (NO_MODEL + HEADER, "failed to load model '.../big.gguf'", "the model could not be loaded"),
        (
            GPU + HEADER + "ggml_backend_cuda: allocating 9 MiB: cudaMalloc failed: out of memory\n" + NO_MODEL,
            "cudaMalloc failed: out of memory",
            "out of memory",
        ),
        (GPU + "/home/ann/ggml/src/ggml.c:12: GGML_ASSERT(n > 0) failed\n", "GGML_ASSERT(n > 0) failed", "aborted"),
        (GPU + "Failed to connect to ann-pc:50052\n", "Failed to connect to RPC", "connection failed"),
        (GPU + HEADER, "the log stops before the first result", "the log stops before the first result"),
    ],
)
def test_a_log_that_dies_is_one_failed_run_with_its_cause(tmp_path, text, error, shared):
    found = Read(tmp_path, "out.log", text)
    assert [(run.status, run.error) for run in found.rows] == [("failed", error)]
    assert run_error_in_short(error) == shared
    for ending in ("\r\n", "\x1b[0m\n"):
        assert (
            Read(tmp_path, "out.log", text.replace(")\n", ")" + ending).replace("s\n", "s" + ending)).ids == found.ids
        )


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("out.stderr.log", GPU),
        ("server.log", GPU + "build: 77 (abc123) with cc\nmain: loading model\n" + LOST),
        ("cli.log", GPU + "/opt/bin/llama-cli() [0x4066fb]\n" + LOST),
        ("whisper.log", "whisper_init: loading model\n" + GPU + LOST),
        ("README.md", GPU + HEADER + LOST),
        ("notes.md", "# It crashed\n" + HEADER + LOST),
        ("notes.txt", "```\n" + GPU + LOST + "```\n"),
        ("run", "#!/bin/sh\n./llama-bench -m ggml_a.gguf || echo 'failed (exit 1)'\n"),
        ("parse.py", f'EXAMPLE = """\n{HEADER}{NO_MODEL}"""\n'),
    ],
)
def test_what_is_no_crash_of_a_benchmark(tmp_path, name, text):
    assert runs_of(tmp_path, text, name) == []


@pytest.mark.parametrize(
    "text",
    [
        HEADER + ROW,
        GPU + "Failed to connect to a:5001\n" + table(),
        GPU + table() + "Segmentation fault (core dumped)\n",
        f"[\n{record()}]\nSegmentation fault (core dumped)\n",
        wrapped({}, stderr="CUDA error: out of memory", error=None, returncode=0),
    ],
)
def test_a_benchmark_that_gave_its_results_has_not_failed(tmp_path, text):
    assert errors(tmp_path, text) == [None]


def test_each_crash_of_a_loop_counts_once(tmp_path):
    text = GPU + LOST + GPU + table() + GPU + NO_MODEL + HEADER + GPU + HEADER + ROW + LOST + GPU + table(9)
    runs = runs_of(tmp_path, text)
    assert [run.status for run in runs] == ["ok"] * 3 + ["failed"] * 3
    assert [(run.model, run.hardware) for run in runs[3:]] == [
        (None, "NVIDIA A40"),
        (None, "NVIDIA A40"),
        ("llama 8B Q4_0", "NVIDIA A40"),
    ]


def test_a_crash_between_tests_is_not_of_the_test_that_ended(tables, tmp_path):
    tables.build(write(tmp_path, {"a.log": record() + LOST, "b.log": record(avg_ts=1.0) + NO_MODEL}))
    failed = "select model, settings ->> 'failed_after' as after from dim_runs where status = 'failed' order by model"
    assert tables.rows(failed) == [{"model": "big", "after": "pp16"}, {"model": "tiny", "after": "pp16"}]
    assert tables.value("select count(distinct series_id) from dim_runs") == 4


@pytest.mark.parametrize(
    ("text", "hardware"),
    [
        (TWO_GPUS + HEADER, "NVIDIA A40 + NVIDIA T4"),
        (TWO_GPUS + BATCHED, "NVIDIA A40 + NVIDIA T4"),
        ("$ llama-bench -m a.gguf -o json\n" + TWO_GPUS, "NVIDIA A40 + NVIDIA T4"),
        ("$ llama-bench -sm none -mg 1\n" + TWO_GPUS + HEADER.replace("ngl", "sm"), "NVIDIA T4"),
        ("ggml_vulkan: 0 = Chip (radv) | uma: 1\nggml_vulkan: 1 = Card (radv) | uma: 0\n" + HEADER, "Card"),
        (TWO_GPUS + HEADER.replace("ngl", "dev"), None),
        (TWO_GPUS, None),
    ],
)
def test_a_crash_names_the_devices_that_it_is_sure_to_have_had(tmp_path, text, hardware):
    assert [run.hardware for run in runs_of(tmp_path, text + LOST)] == [hardware]


@pytest.mark.parametrize(
    ("column", "value", "hardware"), [("ngl", "99", "NVIDIA A40 + NVIDIA T4"), ("sm", "none", None)]
)
def test_a_crash_on_several_gpus_stays_with_its_setup(tables, tmp_path, column, value, hardware):
    header = TWO_GPUS + HEADER.replace("ngl", column)
    files = {"2026-01-01/a.log": header + ROW.replace("99", value), "2026-01-02/a.log": header + LOST}
    tables.build(write(tmp_path, files))
    assert tables.value("select hardware from dim_runs where status = 'failed'") == hardware
    assert tables.column("select count(*) from dim_runs group by series_id") == [2]


def test_the_batched_benchmark_crashes_too(tmp_path):
    found = Read(tmp_path, "out.log", "main: n_kv_max = 512, n_batch = 64\n" + BATCHED + "Killed\n")
    (run,) = found.rows
    assert (found.format, run.error, json.loads(run.settings)["n_batch"]) == ("llama_batched_bench", "Killed", 64)
    assert errors(tmp_path, real("batched.md") + "llama_perf_context_print: load time\nKilled\n") == [None] * 3


@pytest.mark.parametrize("start", [GPU + HEADER, GPU + HEADER + ROW[:20]])
@pytest.mark.parametrize("final_name", ["running.log", "done/final.log"])
def test_a_table_that_is_finished_later_leaves_no_failed_run(tables, tmp_path, start, final_name):
    assert tables.build(write(tmp_path, {"running.log": start})).column("select status from dim_runs") == ["failed"]
    (tmp_path / "running.log").unlink()
    tables.build(write(tmp_path, {final_name: GPU + table()}))
    assert tables.column("select status from dim_runs") == ["ok"]


def test_a_wrappers_empty_row_is_a_failed_run_of_its_setup(tables, tmp_path):
    keys = {"mode": "pp", "value": 16, "start_time": 1_900_000_000_000}
    lines = [
        wrapped({"flash_attn": 0}, build="hip", fa="", **keys),
        wrapped({"flash_attn": 1, "avg_ts": 5.0}, build="hip", fa="-fa 1", **keys),
        wrapped(None, build="hip", fa="", **keys),
        wrapped(None, build="vulkan", fa="-fa 1", **keys),
    ]
    tables.build(write(tmp_path, {"results.jsonl": "".join(lines)}))
    hip, vulkan = tables.rows("from dim_runs where status = 'failed' order by settings ->> 'build'")
    plain = "select series_id from dim_runs where status = 'ok' and (settings ->> 'flash_attn') = '0'"
    assert (hip["series_id"], hip["started_at"].year) == (tables.value(plain), 2030)
    assert (vulkan["model"], vulkan["hardware"], json.loads(vulkan["settings"])["flash_attn"]) == ("tiny", None, 1)


@pytest.mark.parametrize(
    ("keys", "error"),
    [
        ({"returncode": 137}, "the benchmark ended with exit code 137"),
        ({"status": "timeout"}, "its status is timeout"),
        ({"ok": False}, "the script that ran it says that it failed"),
        ({"returncode": 1, "stderr": NO_MODEL}, "failed to load model '.../big.gguf'"),
        ({"error": "Traceback:\nOSError: /home/ann/big.gguf"}, "OSError: .../big.gguf"),
        ({"status": "skipped", "result": None}, None),
        ({"tokens_per_s": 5.0, "result": None}, None),
        ({"machine": "a header line"}, None),
    ],
)
def test_what_a_wrapper_says_of_a_failure(tmp_path, keys, error):
    text = wrapped({}) + json.dumps(keys | {"model": "/home/ann/big.gguf"})
    assert [(run.model, run.error) for run in runs_of(tmp_path, text)[1:]] == ([("big", error)] if error else [])


def test_a_failure_keeps_its_id_as_its_file_grows(tmp_path):
    failed = '{"start_time": "2026-01-01T00:00:00Z", "tokens_per_sec": null, "bench_raw": null}\n'
    (alone,) = Read(tmp_path, "out.jsonl", failed).ids
    assert alone in Read(tmp_path, "out.jsonl", failed + wrapped({})).ids
