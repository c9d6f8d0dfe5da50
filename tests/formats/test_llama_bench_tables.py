"""llama-bench's tables as people edit them, and as ik_llama.cpp writes them."""

import json

import pytest

from support import ROOT, write
from support.llama_bench import HEADER, ROW, real, record, runs_of
from support.one_file import Read
from support.tables import Tables

CASES = ROOT / "tests" / "cases" / "files"
NAMES = ["build-above", "edited-tables", "ik-llama", "llama-md-override"]
TABLE = HEADER + ROW + "\n"
DEVICE = "  Device 0: NVIDIA A40, compute capability 8.6, VMM: yes\n"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    files = {f"{name}/{path.name}": path.read_bytes() for name in NAMES for path in (CASES / name).iterdir()}
    return Tables(tmp_path_factory.mktemp("warehouse")).build(write(tmp_path_factory.mktemp("files"), files))


def results(built, path, *columns):
    rows = built.rows(
        """
        select results.*, runs.tool_version as build, runs.settings as stated
        from mart_results as results inner join dim_runs as runs using (run_id)
        where runs.source_path = ? order by tokens_per_s desc
        """,
        path,
    )
    return [tuple(row[name] for name in columns) for row in rows]


def test_builds_above_their_tables(built):
    assert results(built, "build-above/t.md", "model", "build") == [
        ("llama 8B Q4_0", "2df5bcf3 (b6645)"),
        ("qwen2 14B Q4_0", "3aa5bcf3 (b6700)"),
        ("llama 8B Q4_0", "2df5bcf3 (b6645)"),
    ]


@pytest.mark.parametrize(
    ("layout", "builds"),
    [
        ("T a T b", "ab"),
        ("a T b T", "ab"),
        ("F a D F T F b D F T", "ab"),
        ("T F D a F T F D b F", "ab"),
        ("a D T b D T", "--"),  # or a log that starts within one run and stops within another
        ("a T b T c", "bc"),
        ("T H D a T", "--"),
        ("T H D a T b", "-b"),
        ("T O a T", "--"),
        ("P T", "-"),
    ],
)
def test_a_build_goes_to_its_own_table_or_to_none(tmp_path, layout, builds):
    parts = {"T": TABLE, "F": "```\n", "D": DEVICE, "H": "## Next\n", "O": "| x | y |\n|--|--|\n| 1 | 2 |\n"}
    parts["P"] = "It beats the old one (build: abc (1)).\n"
    text = "".join(parts.get(word, f"build: {word} (1)\n\n") for word in layout.split())
    assert "".join(run.tool_version or "-" for run in runs_of(tmp_path, text, "notes.md")) == builds


def test_the_forks_tests_after_a_prompt_are_decoding_at_that_depth(built):
    columns = "phase", "tokens_per_s", "prompt_tokens", "new_tokens", "depth"
    assert results(built, "ik-llama/bench.json", *columns) == [("decode", 64, 0, 128, 2048)]
    assert results(built, "ik-llama/results.md", *columns) == [
        ("prefill", 500, 512, 0, 0),
        ("decode", 20, 0, 128, 0),
        ("decode", 18, 0, 128, 512),
    ]


@pytest.mark.parametrize("output", ["json", "csv", "sql"])
def test_the_forks_test_keeps_its_id_in_every_output(tmp_path, output):
    (test,) = json.loads((CASES / "ik-llama" / "bench.json").read_text())
    flat = {name: value for name, value in test.items() if not name.startswith("samples")}
    names, values = ", ".join(flat), ", ".join(f"'{value}'" for value in flat.values())
    text = {
        "json": json.dumps([test]),
        "csv": ",".join(flat) + "\n" + ",".join(f'"{value}"' for value in flat.values()) + "\n",
        "sql": f"INSERT INTO test ({names}) VALUES ({values});\n",
    }
    found = Read(tmp_path, "out.txt", text[output])
    assert [(row.n_prompt, row.n_gen, row.n_depth) for row in found.of("llama_bench_tests")] == [(0, 128, 2048)]
    assert found.ids == ["ec421153de1716c9"]


def test_the_forks_test_of_both_phases_stays_one(tmp_path):
    (row,) = Read(tmp_path, "out.json", record(n_prompt=8, n_gen=2, test="pp8+tg2")).of("llama_bench_tests")
    assert (row.n_prompt, row.n_gen, row.n_depth) == (8, 2, 0)


def test_a_sweep_has_both_phases_at_each_depth(built):
    assert results(built, "ik-llama/sweep.log", "tool", "phase", "tokens_per_s", "depth") == [
        ("llama_sweep_bench", "prefill", 256, 0),
        ("llama_sweep_bench", "prefill", 250, 512),
        ("llama_sweep_bench", "decode", 16, 0),
        ("llama_sweep_bench", "decode", 12.8, 512),
    ]


def test_a_second_sweep_is_a_setup_of_its_own_and_a_batched_table_is_none(tmp_path):
    runs = runs_of(tmp_path, (CASES / "ik-llama" / "sweep.log").read_text() * 2)
    assert [json.loads(run.settings).get("sweep") for run in runs] == [None, None, 2, 2]
    assert not Read(tmp_path, "batched.md", real("batched.md")).of("llama_sweep_points")


def test_a_pattern_below_a_table_is_no_row(tmp_path):
    text = (CASES / "ik-llama" / "sweep.log").read_text() + '  -ot "blk.(3|4|5|6|7|8|9|10|11).ffn=CUDA0"\n'
    assert len(runs_of(tmp_path, text)) == 2


def test_bars_in_an_override_stay_in_its_cell(built):
    found = results(built, "llama-md-override/moe.md", "tokens_per_s", "stated")
    assert [(rate, json.loads(stated)["tensor_buft_overrides"]) for rate, stated in found] == [
        (410.2, "ffn_(up|down)_exps=CPU"),
        (38.5, "ffn_(up|down)_exps=CPU"),
    ]


def test_an_escaped_bar_is_the_same_override_and_a_spare_cell_is_none(tmp_path):
    text = (CASES / "llama-md-override" / "moe.md").read_text()
    assert runs_of(tmp_path, text.replace("up|", "up\\|")) == runs_of(tmp_path, text)
    assert "9 cells" in Read(tmp_path, "a.md", text.replace("ffn_(up|down)", "1 | ffn")).rejection


def test_edited_tables(built):
    assert results(built, "edited-tables/lost-pipe.md", "model", "tokens_per_s") == [
        ("llama 8B Q4_0", 2098),
        ("llama 8B Q4_0", 1236),
    ]
    assert results(built, "edited-tables/renamed.md", "phase", "tokens_per_s") == [("prefill", 416), ("prefill", 351)]
    assert built.column("select message from source_files where status = 'rejected'") == [
        "line 3: the row has 13 cells, but the header has 12"
    ]


def test_each_side_of_a_comparison_is_a_setup(built):
    found = results(built, "edited-tables/compare.md", "hardware", "phase", "tokens_per_s", "stated")
    assert [(*figures, json.loads(stated)["side"]) for *figures, stated in found] == [
        ("RTX 3090", "prefill", 4400, "my-branch"),
        ("RTX 3090", "prefill", 4000, "master"),
        ("RTX 3090", "decode", 125, "master"),
        ("RTX 3090", "decode", 120, "my-branch"),
    ]
    assert not any("speedup" in stated for *_, stated in found)


def test_a_comparison_counts_its_gpus(tmp_path):
    text = (CASES / "edited-tables" / "compare.md").read_text().replace("RTX 3090", "2x P40")
    assert {(run.hardware, run.devices) for run in runs_of(tmp_path, text)} == {("2x P40", 2)}


@pytest.mark.parametrize(
    "edit",
    [
        lambda line: line.removeprefix("| "),
        lambda line: line.removesuffix(" |"),
        lambda line: line.strip("| "),
        lambda line: f"> {line}",
        lambda line: f"\x1b[32m{line}\x1b[0m",
        lambda line: line.replace("t/s |", "t/s | a log line"),
    ],
)
def test_borders_quotes_and_colours_change_nothing(tmp_path, edit):
    found = Read(tmp_path, "a.md", "\n".join(map(edit, TABLE.splitlines())))
    assert (found.rows, found.notes) == (Read(tmp_path, "b.md", TABLE).rows, [])


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (ROW.replace("| 99 ", ""), "the row has 6 cells, but the header has 7"),
        (ROW.replace("120.50", "OOM"), "t/s should be a number, but is 'OOM'"),
        (ROW[:-11] + "\n", "the row has 6 cells, but the header has 7"),
    ],
)
def test_a_bad_row_costs_only_itself(tmp_path, row, cause):
    found = Read(tmp_path, "out.log", HEADER + row + ROW)
    assert ([run.status for run in found.of("runs")], found.notes) == (["ok"], [f"line 3: {cause}; it is left out"])


@pytest.mark.parametrize(
    "text",
    [
        "| model | test | tok/s |\n|-|-|-|\n| m | pp512 | 9 |\n",
        "| model | size | test | tok/s |\n| m | 8B | chat | 9 |\n",
    ],
)
def test_another_tools_table_is_skipped(tmp_path, text):
    assert Read(tmp_path, "a.md", text).format is None
