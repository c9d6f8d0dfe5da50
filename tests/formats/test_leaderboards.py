"""AI Energy Score's tables and ML.ENERGY's results."""

import json

import pytest

from support.energy import of, one, outcome

BOARD = "model,total_gpu_energy,energy_score,class\n"
V2_TEXT = {
    "Model": "org/chat",
    "GPU": "NVIDIA H100",
    "TP": 4,
    "PP": 2,
    "Energy/req (J)": 720.0,
    "Avg TPOT (s)": 0.05,
    "Token tput (tok/s)": 1000.0,
    "Avg Output Tokens": 2.5,
    "Max BS (reqs)": 64,
}
V2_IMAGE = {"Model": "org/draw", "GPU": "A40", "Energy/image (J)": 360, "Batch latency (s)": 8, "Batch size": 4}


def served(joules):
    return {
        "gpu_model": "B200",
        "num_gpus": 2,
        "max_num_seqs": 32,
        "energy_per_request_joules": joules,
        "avg_output_len": 100,
        "avg_power_watts": 900,
        "output_throughput_tokens_per_sec": 2500,
        "median_itl_ms": 12.5,
    }


MODEL, DEGREES = {"model_id": "org/think", "weight_precision": "fp8"}, {"tensor_parallel": 2, "expert_parallel": 2}
FILES = {
    "board/text_generation (1).csv": BOARD
    + "a/1,0.001,5,A\na/2,0.0035,4,A\na/2,0.008,2,A\na/3,0.011,1,A\nb/1,0.5,5,B\nb/2,0.9,1,b\n",
    "board/first.csv": BOARD + "c/1,0.001,5,\nc/2,0.002,1,\n",
    "board/second.csv": BOARD + "d/1,0.003,5,\n",
    "board/broken.csv": BOARD + "e/1,lots,5,\n",
    "v2/llm_text_generation/chat/H100 80GB/org/chat/bs32+tp4+pp2.json": json.dumps(V2_TEXT),
    "v2/mllm_text_generation/chat/H100 80GB/org/chat/bs32+tp4+pp2.json": json.dumps(V2_TEXT),
    "loose.json": json.dumps(V2_IMAGE),
    "v2/models.json": json.dumps({"org/chat": {"params": 7}}),
    "v3/tasks/quiz.json": json.dumps(
        {"configurations": [MODEL | DEGREES | served(joules) for joules in (36, 37)], "task": "quiz"}
    ),
    "v3/models/org__think__quiz.json": json.dumps(
        MODEL
        | {"configurations": [served(joules) | {"parallelization": DEGREES} for joules in (37, 36)], "task": "quiz"}
    ),
    "cut.json": json.dumps({"configurations": [MODEL | served(1), MODEL | served(2)]})[:-40],
}


def test_stars_are_bands_within_a_task_and_class(built):
    rows = of(built, "mart_energy_ranking", "board/text_generation (1).csv")
    assert {row["task"] for row in rows} == {"text_generation"}
    assert sorted(
        (row["model"], round(row["gpu_wh_per_1000_queries"], 6), row["rank"], row["stars"]) for row in rows
    ) == [
        ("a/1", 1, 1, 5),
        ("a/2", 3.5, 2, 4),
        ("a/2", 8, 3, 2),
        ("a/3", 11, 4, 1),
        ("b/1", 500, 1, 5),
        ("b/2", 900, 2, 1),
    ]


def test_tables_of_unknown_tasks_are_not_compared(built):
    assert [row["group_size"] for row in of(built, "mart_energy_ranking", "board/first.csv")] == [2, 2]
    assert one(built, "mart_energy_ranking", "board/second.csv", "task, group_size") == {"task": None, "group_size": 1}


@pytest.mark.parametrize(("path", "cause"), [("board/broken.csv", "but is 'lots'"), ("cut.json", "cut off")])
def test_broken_files_are_rejected(built, path, cause):
    status, message = outcome(built, path)
    assert status == "rejected"
    assert cause in message


def test_v2_text(built):
    row = one(built, "mart_energy_ranking", "v2/llm_text_generation")
    assert (row["task"], row["hardware"], row["group_size"]) == ("llm_text_generation/chat", "8x NVIDIA H100", 1)
    assert (row["gpu_wh_per_1000_queries"], row["gpu_j_per_token"], row["stars"]) == (200, 288, None)
    speed = one(built, "fct_throughput", "v2/llm_text_generation", "phase, tokens_per_s, tpot_mean_s, concurrency")
    assert list(speed.values()) == ["output", 1000, 0.05, 64]
    assert outcome(built, "v2/models.json")[0] == "skipped"


def test_v2_images_outside_the_tree(built):
    energy = one(built, "fct_energy", "loose.json", "gpu_energy_wh, queries, tokens, mean_power_w, boundary, workload")
    assert list(energy.values()) == [0.1, 1, None, 180, "gpu", None]
    assert one(built, "fct_throughput", "loose.json")["samples_per_s"] == 0.5


def test_v3_lists_each_configuration_twice_and_it_counts_once(built):
    rows = of(built, "mart_energy_ranking", "v3")
    assert sorted(row["gpu_j_per_token"] for row in rows) == pytest.approx([0.36, 0.37])
    assert {(row["hardware"], row["flags"]) for row in rows} == {("2x B200", None)}
    assert {row["source_path"] for row in of(built, "dim_runs", "v3")} == {"v3/tasks/quiz.json"}
    assert {row["itl_p50_s"] for row in of(built, "fct_throughput", "v3")} == {0.0125}
