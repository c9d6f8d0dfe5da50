"""Which configs of optimum-benchmark are one setup, and how many GPUs worked."""

import json

import pytest

from support import write
from support.one_file import Read
from support.tables import Tables

TORCHRUN = {"name": "torchrun", "nproc_per_node": 2}
# A section's keys in two runs, and whether they are two setups.
PAIRS = {
    "kwargs": ("backend", {"model_kwargs": {"use_cache": False}}, {}, True),
    "session": ("backend", {"session_options": {"level": "all"}}, {"session_options": {"level": "basic"}}, True),
    "cache": ("scenario", {"generate_kwargs": {"cache_implementation": "static"}}, {}, True),
    "accumulation": ("scenario", {"training_arguments": {"gradient_accumulation_steps": 4}}, {}, True),
    "processes": ("launcher", TORCHRUN, TORCHRUN | {"nproc_per_node": 4}, True),
    "restart": ("launcher", TORCHRUN | {"rdzv_id": "a"}, TORCHRUN | {"rdzv_id": "b"}, False),
    "upgrade": ("backend", {"version": "2.1"}, {"version": "2.9", "allow_tf32": False, "eval_mode": True}, False),
    "secret": ("backend", {"seed": 1, "model_kwargs": {"token": "swordfish", "cache_dir": "/a/b"}}, {"seed": 2}, False),
    "longer": ("scenario", {"iterations": 10, "duration": 10}, {"iterations": 50, "duration": 1}, False),
}


def benchmark(model, seconds=1.0, **sections):
    config = {
        "backend": {"name": "pytorch", "task": "text-generation", "model": model, "device": "cuda"},
        "scenario": {"name": "inference", "input_shapes": {"batch_size": 1, "sequence_length": 64}},
        "launcher": {"name": "process"},
        "environment": {"gpu": ["L4"] * 4},
    }
    decode = {"latency": {"unit": "s", "values": [seconds], "mean": seconds}}
    decode["throughput"] = {"unit": "tokens/s", "value": 99 / seconds}
    config = {name: section | sections.get(name, {}) for name, section in config.items()}
    return json.dumps({"config": config, "report": {"decode": decode}})


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    files = {
        f"{model}/2026-04-0{day}/benchmark.json": benchmark(model, day, **{section: keys})
        for model, (section, *both, _) in PAIRS.items()
        for day, keys in enumerate(both, 1)
    }
    return Tables(tmp_path_factory.mktemp("warehouse")).build(write(tmp_path_factory.mktemp("files"), files))


@pytest.mark.parametrize("model", PAIRS)
def test_what_splits_a_setup(built, model):
    first, second = built.rows("select series_id, settings from dim_runs where model = ?", model)
    assert (first["series_id"] != second["series_id"]) == PAIRS[model][3]
    assert "swordfish" not in str([first, second])


def test_the_lengths_are_typed(built):
    found = built.row("select prompt_tokens, new_tokens from mart_results where model = 'longer'")
    assert found == {"prompt_tokens": 64, "new_tokens": 100}


@pytest.mark.parametrize(
    ("sections", "devices"),
    [
        ({}, 1),
        ({"backend": {"device_map": "auto"}}, None),
        ({"backend": {"device_map": "auto", "device_ids": "3"}}, 1),
        ({"backend": {"device": "cpu"}}, None),
        ({"launcher": TORCHRUN}, 2),
        ({"scenario": {"name": "training"}}, 4),
    ],
)
def test_devices_are_those_that_worked(tmp_path, sections, devices):
    assert Read(tmp_path, "benchmark.json", benchmark("m", **sections)).of("runs")[0].devices == devices
