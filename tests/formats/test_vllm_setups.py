"""Which runs of vLLM and SGLang are one setup, and the runs that died."""

import json

import pyarrow.parquet
import pytest

from support import write
from support.one_file import Read
from support.tables import Tables

SECRET = "swordfish"
# Two values of a key that is written after the figures, and whether they are two setups.
KEYS = {
    "block_size": (16, 32, True),
    "swap_space": (0, 4, True),
    "temperature": (0.7, 1.0, True),
    "chunked": (True, False, True),
    "max_num_token": ("16", "32", True),
    "max_wait_ms": (5, 10, True),
    "cpu_offload_gb": (0, 4, True),
    "run_mode": ("eager", "graph", True),
    "random_range_ratio": ("0.1", "0.5", True),
    "num_speculative_tokens": (3, 5, True),
    "backend": ("openai", "openai-chat", True),
    "env": ({"VLLM_USE_V1": "0"}, {"VLLM_USE_V1": "1"}, True),
    "draft_model_id": ("lab/eagle", "lab/medusa", True),
    "lora_path": ("/tuned/sql/final", "/tuned/chat/final", True),
    "gpu_ids": ("0", "0,1,2,3", True),
    "device_ids": ("0,1", "2,3", False),
    "environment": ({"CUDA_VISIBLE_DEVICES": "0"}, {"CUDA_VISIBLE_DEVICES": "0,1"}, True),
    "clock_mhz": (1200, 1800, True),
    "avg_clock_mhz": (1712, 1790, False),
    "tdp_watts": (300, 450, True),
    "environ": ({"SHLVL": "1"}, {"SHLVL": "2"}, False),
    "seats": (4, "4", False),
    "enforce_eager": (None, False, False),
    "hf_token": ("123", "456", False),
    "max_tier_token": (SECRET, "other", False),
    "run_number": (0, 1, False),
    "request_id": ("a", "b", False),
    "result_dir": ("a", "b", False),
    "max_concurrent_requests": (9, 10, False),
    "max_output_tokens_per_s": (90.0, 99.0, False),
    "p75_ttft_ms": (5.0, 6.0, False),
    "spec_decode_num_drafts": (500, 510, False),
    "recomputed_tokens": (500, 510, False),
    "startup_s": ("31", "35", False),
    "quality": (0.123456, 0.234567, False),
}
DEATH = """Starting initial single prompt test run...
Traceback (most recent call last):
  File "/home/ann/serve.py", line 9, in main
ConnectionRefusedError: [Errno 111] Connect call failed
"""
SERVE_ARGUMENTS = (
    "Namespace(subparser='bench', dispatch_function=<function cmd at 0x7f00aa112233>, num_prompts=10, "
    f"dataset_name='random', backend='openai', header=['key={SECRET}'], max_concurrency=4, model='died', "
    "request_rate=inf, burstiness=1.0, metadata=['gpu=L4', 'tp=2'])\n"
)


def serve(model, day=1, before=None, among=None, after=None, prompt=10240, new=2000):
    return json.dumps(
        {"date": f"202604{day:02}-140000", "backend": "openai", "model_id": model, "tokenizer_id": model}
        | {"num_prompts": 10, **(before or {}), "request_rate": "inf", "max_concurrency": 4}
        | {"duration": 20.0 + day, "completed": 10, "total_input_tokens": prompt, "total_output_tokens": new}
        | {"output_throughput": 100.0, **(among or {}), "p99_ttft_ms": 250.0, **(after or {})}
    ) + "\n"  # fmt: skip


def sglang(model, seconds, state=None, **arguments):
    server = {"model_path": model, "tp_size": 4, "dp_size": 1, "enable_hierarchical_cache": False} | arguments
    server |= {"status": "ready", **(state or {}), "internal_states": [{"last_gen_throughput": seconds}]}
    client = {"backend": "sglang", "dataset_name": "sharegpt", "server_info": server, "duration": seconds}
    figures = {"total_input_tokens": 800, "total_output_tokens": 200, "total_output_tokens_retokenized": 199}
    return json.dumps(client | {"completed": 2} | figures | {"concurrency": seconds / 2}) + "\n"


def started(number):
    return {
        "random_seed": number,
        "port": 30000 + number,
        "dist_init_addr": f"10.0.0.{number}:5000",
        "api_key": f"{SECRET}{number}",
        "launch_command": f"serve --api-key {SECRET}{number}",
        "crash_dump_folder": f"/home/ann/{number}",
        "lora_paths": [{"lora_id": f"a{number}", "lora_path": "/home/ann/sql"}],
    }


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    files = {
        f"{name}.json": serve(name, 1, after={name: first}) + serve(name, 2, after={name: second})
        for name, (first, second, _) in KEYS.items()
    }
    files |= {
        "future.json": serve("future", 1, among={"novelty": 7}) + serve("future", 2, among={"novelty": 9}),
        "upgrade.json": serve("upgrade", 1, after={"backend": "vllm"})
        + serve("upgrade", 2, before={"endpoint_type": "openai", "label": None, "burstiness": 1.0}),
        "early.json": serve("early", 1, new=2011) + serve("early", 2, new=2377),
        "asked.json": serve("asked", 1, new=2000) + serve("asked", 2, new=2300),
        "edges.json": "".join(serve("edges", day, prompt=total) for day, total in enumerate((5000, 5240, 5260), 1)),
        "restart.jsonl": sglang("restart", 2.0, {"max_total_num_tokens": 9, "novelty": 1}, **started(1))
        + sglang("restart", 3.0, {"max_total_num_tokens": 8, "novelty": 2}, **started(2)),
        "defaults.jsonl": sglang("defaults", 2.1, hicache_mem_layout="layer_first")
        + sglang("defaults", 3.1, hicache_mem_layout="page_first", enable_novelty=False, attn_dp_size=1),
        "replicas.jsonl": sglang("replicas", 2.2, dp_size=2),
        "attention.jsonl": sglang("attention", 2.3, dp_size=4, enable_dp_attention=True),
        "apart.jsonl": sglang("apart", 2.4, disaggregation_mode="decode"),
        "tuned.json": serve("/ckpt/net-8b/final") + serve("/home/ann/net-70b/checkpoints/checkpoint-500/", 2),
        "tuned.jsonl": sglang("/m/net-3b/hf", 2.5) + sglang("/home/ann/final", 2.6),
        "namesakes.json": serve("/runs/sft/namesake") + serve("/runs/dpo/namesake", 2),
        "moved.json": serve("/home/ann/models/moved") + serve("/data/moved", 2),
        "said.json": serve("said") + '{"date": "20260402-140000", "model_id": "said", "num_prompts": 10, '
        '"max_concurrency": 4, "error": "CUDA out of memory"}\n',
        "died/2026-04-01/out.json": serve("died", before={"gpu": "L4", "tp": "2"}),
        "died/2026-04-02/out.log": SERVE_ARGUMENTS + DEATH,
    }
    return Tables(tmp_path_factory.mktemp("warehouse")).build(write(tmp_path_factory.mktemp("files"), files))


def setups(built, model):
    return built.value("select count(distinct series_id) from dim_runs where model = ? having count(*) > 1", model)


@pytest.mark.parametrize("name", KEYS)
def test_a_key_keeps_runs_apart_unless_it_is_a_secret_a_result_or_a_mark_of_one_run(built, name):
    assert setups(built, name) == 1 + KEYS[name][2]


@pytest.mark.parametrize("model", ["future", "upgrade", "restart", "defaults", "early", "said", "died", "moved"])
def test_one_setup(built, model):
    assert setups(built, model) == 1


def test_local_models_of_one_name_stay_two(built):
    assert built.column("select model from dim_runs where source_path ^@ 'tuned.' order by 1") == [
        "final",
        "net-3b/hf",
        "net-70b/checkpoints/checkpoint-500",
        "net-8b/final",
    ]
    assert setups(built, "namesake") == 2
    assert built.column("select distinct base_model from dim_runs where source_path ^@ 'tuned.'") == [None]


def test_lengths_that_were_asked_for_are_never_taken_for_an_early_stop(built):
    assert setups(built, "asked") == 2


def test_a_group_of_lengths_reaches_5_pct_from_its_smallest(built):
    lengths = (
        "select prompt_tokens from dim_runs inner join dim_setups using (series_id) where dim_runs.model = 'edges'"
    )
    assert built.column(lengths + " order by dim_runs.started_at") == [500, 500, 526]


def test_devices_are_those_that_the_parallel_sizes_make_sure(built):
    devices = {row["model"]: row["devices"] for row in built.rows("from dim_runs where status = 'ok'")}
    assert [devices[model] for model in ("replicas", "attention", "apart", "died", "future")] == [8, 4, None, 2, None]


def test_a_failure_has_its_cause_and_no_figures(built):
    failed = built.rows("""
        select model, error, phase from dim_runs left join fct_throughput using (run_id)
        where status = 'failed' order by model
    """)
    assert [tuple(row.values()) for row in failed] == [
        ("died", "ConnectionRefusedError: [Errno 111] Connect call failed", None),
        ("said", "CUDA out of memory", None),
    ]


def test_nothing_private_is_stored(built):
    stored = str([pyarrow.parquet.read_table(path).to_pylist() for path in built.folder.rglob("*.parquet")])
    assert "lora_paths.0.lora_path" in stored
    assert [text for text in (SECRET, "/home/ann", "10.0.0.", "SHLVL", "shlvl") if text in stored] == []


@pytest.mark.parametrize(
    ("start", "found"),
    [
        ("benchmark_args=Namespace(backend='sglang', num_prompts=8, request_rate=inf, model='m')", "sglang_serving"),
        ("Namespace(input_len=8, output_len=8, batch_size=8, num_iters=10, model='m')", "vllm_latency"),
        ("Namespace(backend='vllm', input_len=8, output_len=8, model='m', num_prompts=9)", "vllm_throughput"),
    ],
)
def test_each_benchmark_can_die(tmp_path, start, found):
    log = Read(tmp_path, "out.log", f"{start}\r\nloading\r\nrun.sh: line 3: 77 Killed python\r\n")
    assert (log.format, [(run.status, run.model) for run in log.of("runs")]) == (found, [("failed", "m")])


@pytest.mark.parametrize(
    "text",
    [
        SERVE_ARGUMENTS + "Starting main benchmark run...\n",
        SERVE_ARGUMENTS + DEATH + "retrying\n" * 20,
        SERVE_ARGUMENTS + "=== Serving Benchmark Result ===\n" + DEATH,
        "Namespace(num_prompts=3, lr=0.1)\n" + DEATH,
    ],
    ids=["running", "recovered", "finished", "another program"],
)
def test_a_log_that_shows_no_benchmark_dying_is_no_run(tmp_path, text):
    assert Read(tmp_path, "out.log", text).format is None


def test_a_run_that_completed_nothing_says_why(tmp_path):
    text = serve("m", after={"completed": 0, "errors": [f"Bad Request: {SECRET}"]})
    assert Read(tmp_path, "out.json", text).of("runs")[0].error == "no request was completed: Bad Request"
