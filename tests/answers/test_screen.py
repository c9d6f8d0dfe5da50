"""What the terminal shows of an answer, and what it says of the rest."""

import re

import pytest

from benchhouse.answers.setup_names import in_words
from benchhouse.output.wording import figure_in_words, group_in_words
from support import write
from support.benchmark_files import around, bench_json, bench_test, serve_result
from support.tables import Tables

DEPTHS = [512 * step for step in range(1, 21)]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    sweep = [bench_test(around(50 + n), f"m{n}", n_depth=depth, day=2) for depth in DEPTHS for n in range(12)]
    files = {
        "sweep.json": bench_json(*sweep, bench_test(around(9), "m0", n_depth=512)),
        "rocm/a.json": bench_json(bench_test(around(100, 2), "big"), bench_test(around(200), "small")),
        "vulkan/a.json": bench_json(bench_test(around(99.5, 2), "big"), bench_test(around(99.4, 2), "small")),
        "cpu/a.json": bench_json(bench_test(around(25), "big")),
        "serve.json": "".join(
            serve_result(model, duration=duration, date=f"0301-1{index}0000")
            for index, (model, duration) in enumerate([("x", 101), ("x", 50.5), ("y", 202)])
        ),
        "lone.json": serve_result("z", rate=1, duration=1000),
    }
    return Tables(tmp_path_factory.mktemp("warehouse")).build(write(tmp_path_factory.mktemp("runs"), files))


@pytest.fixture
def rank(lab, command):
    return lambda *arguments: command("rank", "throughput", *arguments, "-w", lab.folder)


def lines_of(done):
    return [" ".join(line.split()) for line in done.out.splitlines()]


def test_a_long_answer_shows_each_tool_and_counts_the_rest(rank):
    text = rank().out
    assert len(text.splitlines()) < 100
    titles = re.findall(r"(?m)^.* setups?\)$", text)
    assert any("vllm" in title for title in titles)
    assert not any("offered" in title or "_" in title or ";" in title for title in titles)
    assert f"{len(DEPTHS) + 3 - len(titles)} more groups" in text
    assert "1 of them with one row" in text
    rows = len(re.findall(r"(?m)^ +\d+  m\d", text))
    assert f"{12 * sum('depth' in title for title in titles) - rows} rows at the ends" in text
    assert "1 run of earlier sittings" in text


def test_all_and_top_show_every_group_with_numbers_in_order(rank):
    for flag in "--all", "--top=1":
        text = rank(flag).out
        assert [int(depth) for depth in re.findall(r"depth (\d+)", text)] == DEPTHS
        assert "Not shown" not in text


def test_other_formats_keep_every_row_and_say_what_they_leave_out(rank):
    done = rank("-f", "json")
    assert len(done.rows) == 12 * len(DEPTHS) + 2 + 2 + 1
    assert "3 setups behind their model's best" in done.err
    columns = list(rank("--max", "tokens=1e9", "-f", "json").rows[0])
    assert columns[columns.index("series_id") + 1] == "tokens"


def test_what_was_left_out_follows_the_filters(rank):
    assert "1 run of earlier sittings" in rank("--model", "m0").out
    assert "earlier sittings" not in rank("--model", "big").out


def test_a_mean_has_its_spread_and_its_runs(rank):
    assert any(re.match(r"1 x .*1500 ± 710 2 ", line) for line in lines_of(rank("--work", "no rate limit")))


def test_what_all_rows_share_is_said_once(rank):
    lines = lines_of(rank("--model", "big"))
    assert lines[1] == "All rows: big on G1"
    assert [re.match(r"\d (\w+)", line)[1] for line in lines[4:7]] == ["rocm", "vulkan", "cpu"]


def test_within_a_model_ranks_shares_and_ties_are_its_own(rank):
    rows = rank("--within", "model", "--model", "big", "--model", "small", "-f", "json").rows
    assert [(r["model"], r["group_size"], r["rank"], r["pct_of_best"], r["tied_with_rank"]) for r in rows] == [
        ("big", 3, 1, pytest.approx(100), 2),
        ("big", 3, 2, pytest.approx(99.5), 1),
        ("big", 3, 3, pytest.approx(25), None),
        ("small", 2, 1, pytest.approx(100), None),
        ("small", 2, 2, pytest.approx(49.7), None),  # in the whole group, it is tied with both of big's
    ]


def test_limits_and_other_figures_use_the_mean_of_the_runs(rank):
    (row,) = rank("--model", "x", "--by", "requests_per_s", "--max", "tokens_per_s=1600", "-f", "json").rows
    assert row["requests_per_s"] == pytest.approx(1500 / 101)


def test_per_device_one_fast_device_beats_eight(tables, tmp_path, command):
    for name, devices, duration in ("one", 1, 101), ("eight", 8, 20):
        labels = f"labels: {{devices: {devices}}}"
        write(tmp_path / name, {"a.json": serve_result(name, duration=duration), "benchhouse.yml": labels})
    tables.build(tmp_path)
    done = command("rank", "throughput", "--by", "tokens_per_s_per_device", "-f", "json", "-w", tables.folder)
    assert [(row["model"], row["tokens_per_s_per_device"]) for row in done.rows] == [("one", 1000), ("eight", 631.25)]


def test_words():
    assert (
        group_in_words("my_tool; text_generation; dataset a/b_2k, 4 tokens; decode in tokens/s; in my_runs/x")
        == "Decode in tokens/s by my tool: text generation, dataset a/b_2k, 4 tokens, in my_runs/x"
    )
    names = ["tokens_per_s_per_device", "gpu_j_per_token", "ttft_p99_s"]
    assert list(map(figure_in_words, names)) == ["tokens/s per device", "GPU J/token", "TTFT p99 s"]


@pytest.mark.parametrize("words", ["rank throughput", "rank energy", "frontier", "scaling", "changes"])
def test_the_samples_fit_on_two_screens(samples, command, words):
    assert 0 < len(command(*words.split(), "-w", samples.folder).out.splitlines()) <= 100


def test_a_variants_folder_joins_only_the_rest_of_the_variant():
    settings = {"/": "results/", "": "rocm", "fa": "fa=1"}
    assert [in_words(settings, keys) for keys in (settings, ["/", "fa"])] == ["results/rocm, fa=1", "results/, fa=1"]
