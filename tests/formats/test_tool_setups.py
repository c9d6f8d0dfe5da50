"""What readers keep of a tool's settings, and the setups that follow from it."""

import json

import pytest

from support import ROOT
from support.tables import Tables

CASES = ROOT / "tests" / "cases" / "setups"
NAMES = (
    "about-lengths-split codecarbon-gpu-ids optimum-training-merged sglang-settings-merged sglang-trace-rate "
    "vllm-offline-model vllm-spec-decode-history vllm-sweep-merged vllm-sweep-warmup"
).split()


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return Tables(tmp_path_factory.mktemp("warehouse")).build(*(CASES / name for name in NAMES))


def runs(built, case):
    return built.rows("from dim_runs where source_name = ? order by source_path", case)


def ranked(built, case):
    return built.rows(
        """
        select * from mart_throughput_ranking
        where phase = 'output' and run_id in (select run_id from dim_runs where source_name = ?)
        order by tokens_per_s desc
        """,
        case,
    )


def test_measured_lengths_within_5_pct_are_one_group_of_their_real_size(built):
    rows = ranked(built, "about-lengths-split")
    assert (len(rows), len({row["comparison_group"] for row in rows})) == (3, 1)
    assert all("about 465 prompt tokens, about 170 new tokens" in row["comparison_group"] for row in rows)


def test_codecarbon_names_the_gpus_that_it_measured(built):
    assert [(run["hardware"], run["devices"]) for run in runs(built, "codecarbon-gpu-ids")] == [("NVIDIA A100", 1)]


def test_a_training_run_has_its_batch_and_length(built):
    found = built.rows("""
        select batch_size, workload, devices from dim_runs inner join fct_throughput using (run_id)
        where model = 'lab/shape-bert' and phase = 'train' order by all
    """)
    assert [tuple(row.values()) for row in found] == [
        (2, "training, sequence length 512", 1),
        (32, "training, sequence length 16", 1),
    ]


def test_a_tuned_server_is_ranked_beside_the_default_one(built):
    assert [row["tokens_per_s"] for row in ranked(built, "sglang-settings-merged")] == [3000, 1800]
    found = built.rows("select expert_parallel, tensor_parallel, devices, tool from dim_setups where model = 'lab/moe'")
    assert {tuple(row.values()) for row in found} == {(8, 8, 8, "sglang"), (1, 8, 8, "sglang")}


def test_a_replayed_trace_is_a_load_of_its_own(built):
    at_once, replayed = ranked(built, "sglang-trace-rate")
    assert "no rate limit" in at_once["comparison_group"]
    assert "replayed at recorded times" in replayed["comparison_group"]


def test_offline_runs_name_their_model(built):
    assert [(run["model"], run["tool"]) for run in runs(built, "vllm-offline-model")] == [
        ("lab/offline-8b", "vllm")
    ] * 2


def test_a_counter_does_not_end_a_history(built):
    change = "select change_pct from mart_changes where model = 'lab/spec-8b' and metric = 'tokens_per_s'"
    assert set(built.column(change)) == {-50}


def test_a_sweeps_objects_and_switches_are_settings(built):
    assert [row["tokens_per_s"] for row in ranked(built, "vllm-sweep-merged")] == [1600, 1000, 700]
    _, ngram, uncached = (json.loads(run["settings"]) for run in runs(built, "vllm-sweep-merged"))
    assert (ngram["speculative_config.method"], uncached["enable_prefix_caching"]) == ("ngram", "False")
    assert built.rows("from mart_changes where model = 'lab/sweep-8b'") == []


def test_a_warm_up_is_kept_and_never_ranked(built):
    assert len(runs(built, "vllm-sweep-warmup")) == 2
    assert [row["tokens_per_s"] for row in ranked(built, "vllm-sweep-warmup")] == [1000]
