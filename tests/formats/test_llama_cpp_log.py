import json

import pytest

from support import write
from support.one_file import Read
from support.tables import Tables


def log(second=1, batch=8, prompt="hello", output="hi", **changes):
    timings = {"n_eval": 9, "n_p_eval": 20, "n_sample": 10, "t_eval_us": 90_000, "t_p_eval_us": 50_000} | changes
    return (
        f"binary: main\nbuild_commit: abc1234\nmodel_desc: llama 1B\ntime: 2026_03_09-10_00_{second:02}.000000001\n"
        f"\n# User Inputs #\n\nbatch_size: {batch} # default: 512\nctx_size: 512 # default: 512\n"
        f"model: /home/ann/tiny-chat.gguf # default: none\nn_predict: 10\nprompt: {prompt}\nthreads: 2\n"
        f"\n# Generation Results #\n\noutput: {output}\n\n# Timings #\n\n"
        + "".join(f"{key}: {value}  # as the tool explains it\n" for key, value in timings.items())
        + "ts_p_eval: -nan  # tokens / second\n"
    )


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    files = {
        "models/8-10-512-my-model/night1.yml": log(1),
        "models/8-10-512-my-model/night2.yml": log(2, t_eval_us=45_000).replace("03_09", "03_10"),
        "models/1-10-512-my-model/log.yml": log(3, batch=1, n_p_eval=0, t_p_eval_us=0, n_eval=29),
        "loose.yml": log(4),
    }
    return Tables(tmp_path_factory.mktemp("warehouse")).build(write(tmp_path_factory.mktemp("files"), files))


def rates(built, name):
    rows = built.rows("from fct_throughput inner join dim_runs using (run_id) where ends_with(source_path, ?)", name)
    return {row["phase"]: row["tokens_per_s"] for row in rows if row["phase_role"] == "work"}


def test_prefill_and_decode_are_apart(built):
    assert rates(built, "night1.yml") == {"prefill": 400, "decode": 100}


def test_the_folder_names_the_model_with_its_hyphens_and_else_the_file_does(built):
    assert built.column("select distinct model from dim_runs order by model") == ["my-model", "tiny-chat"]


def test_a_rerun_is_kept_and_the_latest_is_ranked(built):
    assert built.value("select count(*) from dim_runs where model = 'my-model' and batch_size = 8") == 2
    ranked = "select tokens_per_s from mart_throughput_ranking where phase = 'decode' and model = 'my-model'"
    assert 200 in built.column(ranked)
    assert 100 not in built.column(ranked)


def test_a_prompt_read_one_token_at_a_time_has_no_prefill_and_is_flagged(built):
    assert rates(built, "log.yml")["prefill"] is None
    finding = built.row("from mart_findings where check_name = 'prompt_counted_as_decode'")
    assert (finding["reported_value"], finding["corrected_value"]) == (29, 9)


@pytest.mark.parametrize(
    "text",
    ["a: b [c", "x\rbatch_size: 7", "x\u2028threads: 9\x0cthreads: 9", "|\n  # Timings #\n  n_eval: 1\n  threads: 9"],
)
def test_the_users_text_neither_changes_a_value_nor_is_stored(tmp_path, text):
    clean = Read(tmp_path, "log.yml", log())
    assert Read(tmp_path, "log.yml", log(prompt=text, output=text)).rows == clean.rows
    assert "hello" not in str(clean.rows)
    assert "/home/ann" not in str(clean.rows)


def test_windows_line_ends_and_output_that_is_not_text(tmp_path):
    saved = log(output="??").replace("\n", "\r\n").encode().replace(b"??", b"\xff\xfe")
    assert Read(tmp_path, "log.yml", saved).rows == Read(tmp_path, "log.yml", log()).rows != []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (log().partition("# Timings")[0], "stops before its timings"),
        (log().partition("000  # as the tool explains it\nts_p")[0], "lack t_p_eval_us"),
        (log(1) + log(2), "several logs"),
        (log(n_eval="many"), "wrong type"),
    ],
    ids=["no timings", "cut number", "two logs", "no number"],
)
def test_a_broken_log_is_rejected_with_its_cause(tmp_path, text, message):
    assert message in Read(tmp_path, "log.yml", text).rejection


@pytest.mark.parametrize(
    ("folder", "model"),
    [
        *[(f"{date}-test", "tiny-chat") for date in ("2024-05-17", "24-5-7", "17-05-2024", "20240517-10-30")],
        *[(f"{numbers}-named", "named") for numbers in ("16-10-2048", "512-16-0", "1--1-512")],
    ],
)
def test_a_date_is_not_the_numbers_of_a_sweep(tmp_path, folder, model):
    assert [run.model for run in Read(tmp_path, f"{folder}/log.yml", log()).of("runs")] == [model]


def test_a_default_file_name_is_told_apart_by_its_folder(tmp_path):
    (run,) = Read(tmp_path, "log.yml", log().replace("tiny-chat", "mistral-7b/ggml-model-q4_0")).of("runs")
    assert run.model == "mistral-7b/ggml-model-q4_0"


def test_every_input_is_a_setting_and_the_seed_parts_no_runs(tables, tmp_path):
    inputs = "x\nmlock: false # default: false\ntensor_split: [3.0e+00, 1.0e+00, 0.0e+00]\nage: 42\nseed: {}\ntemp: {}"
    runs = [(1, 0.8), (2, 0.8), (3, 0.2)]
    files = {f"run{seed}.yml": log(seed, prompt=inputs.format(seed, temp)) for seed, temp in runs}
    rows = tables.build(write(tmp_path, files)).rows("from dim_runs order by started_at")
    settings = json.loads(rows[0]["settings"])
    assert [settings.get(key) for key in ("mlock", "tensor_split", "seed", "temp", "age")] == [
        False,
        "3/1",
        1,
        0.8,
        None,
    ]
    assert rows[0]["series_id"] == rows[1]["series_id"] != rows[2]["series_id"]
