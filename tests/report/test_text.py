import pytest

from benchhouse.report.labels import setup_labels
from benchhouse.report.text import distinct, measure_title, shareable, shown


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("/home/me/models/a.gguf", "…/a.gguf"),
        ('File "/home/Jo Doe/run.py", line 3', 'File "…/run.py", line 3'),
        ("model=~/m/a.gguf, out=file:///srv/me/b", "model=…/a.gguf, out=…/b"),
        (r"C:\Users\me\a.gguf and \\server\me\b", "…/a.gguf and …/b"),
        ("see /mnt/our share/a.gguf, then", "see …/a.gguf, then"),
        ("api_key=abc, max_tokens=5", "api_key=***, max_tokens=5"),
        ("one\ntwo\x1b", r"one two\x1b"),
    ],
)
def test_text_loses_folders_and_control_characters(text, expected):
    assert shareable(text) == expected


@pytest.mark.parametrize(
    "text", ["org/name", "a (large)/b/c", "hf://datasets/a/b", "tokens/s", "<i>a</i></b>", "1 / 2"]
)
def test_other_text_is_left_alone(text):
    assert shareable(text) == text


@pytest.mark.parametrize(
    ("column", "value", "expected"),
    [
        ("time_s", None, ""),
        ("time_s", 0.0, "0"),
        ("time_s", 0.00012345, "0.0001234"),
        ("time_s", 999.99, "1000"),
        ("tokens_per_s", 12345.6, "12,346"),
        ("change_pct", -0.01, "0.0"),
        ("size_bytes", 1536, "1.5 KiB"),
        ("is_pareto", False, "no"),
    ],
)
def test_numbers_are_written_by_their_unit(column, value, expected):
    assert shown(column, value) == expected


@pytest.mark.parametrize(
    ("column", "title"),
    [
        ("samples_per_s", "Throughput (samples/s)"),
        ("gpu_j_per_token", "GPU energy (J per token)"),
        ("total_wh_per_1000_queries", "Total energy (Wh per 1,000 queries)"),
        ("gpu_energy_wh", "GPU energy (Wh)"),
        ("ttft_p99_s", "p99 TTFT (s)"),
        ("latency_mean_s", "Mean latency (s)"),
    ],
)
def test_axis_titles_name_the_unit(column, title):
    assert measure_title(column) == title


def setup(model, differs_by=None, hardware="a100", place="here"):
    return {"model": model, "differs_by": differs_by, "hardware": hardware, "place": place}


def test_a_label_holds_what_tells_a_setup_apart():
    rows = [setup("x/m", "batch=1, dtype=bf16"), setup("x/m", "batch=2, dtype=bf16"), setup("x/n"), setup("y/n")]
    assert setup_labels([*rows, setup(None)]) == ["m · batch=1", "m · batch=2", "x/n", "y/n", "here"]
    assert setup_labels(rows[:1], among=rows) == ["m · batch=1"]
    assert setup_labels([setup("m"), setup("m", hardware="h100")]) == ["m · a100", "m · h100"]
    assert setup_labels([setup("m", hardware=None, place=place) for place in "ab"]) == ["m · a", "m · b"]


def test_labels_stay_short_and_never_merge():
    labels = setup_labels([setup(f"{'a' * 200}{digit}{'b' * 200}") for digit in "12"])
    assert len(set(labels)) == 2
    assert max(map(len, labels)) <= 80
    assert distinct(["a", "a (2)", "a"]) == ["a", "a (2)", "a (3)"]
