"""Which records are one measurement, found twice."""

import itertools

import pytest

from support import write
from support.lakes import Lake, bench_table, case
from support.llama_bench import HEADER, record
from support.tables import Tables

A, B = bench_table(360, 6.5), bench_table(372, 6.5)


def test_copies_that_differ_in_the_last_digit_get_no_finding(tables, tmp_path):
    source = case("copies-differ-last-digit", tmp_path)
    assert tables.build(source).value("select gpu_energy_wh from fct_energy") == pytest.approx(33.333333)
    assert tables.rows("from mart_findings") == []
    text = (source / "emissions.csv").read_text()
    tables.build(write(source, {"emissions.csv": text.replace("0.03333333333333337", "0.0333334")}))
    assert tables.column("select check_name from mart_findings") == ["copies_differ"]
    assert tables.build(write(source, {"emissions.csv": text})).rows("from mart_findings") == []


def test_equal_rows_of_different_tables_both_count_and_a_readme_stands_for_none(tables, tmp_path):
    source = case("equal-rows-merged", tmp_path)
    quoted = "\n".join(path.read_text() for path in sorted(source.glob("*.log")))
    tables.build(write(source, {"README.md": quoted}))
    assert tables.column("select (source_path, count(*)) from dim_runs group by source_path order by 1") == [
        ("small-Q8_0__rocm-a.log", 2),
        ("small-Q8_0__rocm-b.log", 2),
    ]


@pytest.mark.parametrize(
    ("other", "runs"),
    [
        (A, 2),
        ("loading\n" + A, 2),
        (bench_table(360), 2),
        (bench_table(360, 6.5, 3), 3),
        (B, 4),
        (B + "\n" + A, 4),
        (bench_table(360).replace("CPU", "Vulkan"), 3),
    ],
)
def test_a_table_is_a_copy_unless_it_disagrees(tables, tmp_path, other, runs):
    assert len(Lake(tables, write(tmp_path, {"a.log": A, "b.log": other})).read().runs()) == runs


@pytest.mark.parametrize("order", list(itertools.permutations(["a.log", "b.log", "README.md"])))
def test_the_order_of_builds_changes_no_run_and_no_stored_id(tables, tmp_path, order):
    files, lake, ids = {"a.log": A, "b.log": B, "README.md": A + "\n" + B}, Lake(tables, tmp_path), set()
    for name in order:
        write(tmp_path, {name: files[name]})
        assert ids <= (ids := set(lake.read().runs()))
    assert sorted(lake.runs().values()) == [["README.md", "a.log"]] * 2 + [["README.md", "b.log"]] * 2


def test_a_parted_run_keeps_its_id_and_is_forgotten_alone(tables, tmp_path):
    source = write(tmp_path / "results", {"a.log": A, "b.log": B})
    lake = Lake(tables, source).read()
    before = lake.runs()
    assert before == Lake(Tables(tmp_path / "fresh"), source).read().runs()
    (parted,) = lake.rows("select record_id from entries where read_id is not null")[0]
    write(source, {"b.log": bench_table(372, 6.5, 1)})
    (source / "b.log").rename(source / "0.log")
    assert lake.read().runs()[parted] == ["0.log"]
    lake.forget(parted)
    write(source, {"0.log": bench_table(372, 6.5, 1, 2), "a.log": A + "\n"})
    assert lake.read().files() == ["0.log"] * 3 + ["a.log"] * 2
    assert lake.ingested.forgotten == 1


def saved(*rates, **changes):
    test = {"model_type": "llama 8B Q4_0", "model_size": 4831838208, "backends": "CUDA", "n_prompt": 0}
    test |= {"stddev_ts": 0.2468} | changes
    return "".join(record(**test, n_gen=16 << n, avg_ts=rate) for n, rate in enumerate(rates))


def printed(*rates, build="3c585b3"):
    rows = [
        f"| llama 8B Q4_0 | 4.50 GiB | 8.03 B | CUDA | 99 | tg{16 << n} | {x} ± 0.25 |\n" for n, x in enumerate(rates)
    ]
    return HEADER + "".join(rows) + f"\nbuild: {build} (1)\n"


BOTH = {"a.log": printed("123.46", "99.10"), "r.jsonl": saved(123.456, 99.1049)}


def test_a_printed_table_is_counted_once_from_its_saved_result(tables, tmp_path):
    facts = (
        "select (source_path, model, tokens_per_s) from dim_runs inner join fct_throughput using (run_id) order by 1"
    )
    expected = [("r.jsonl", "tiny", 99.1049), ("r.jsonl", "tiny", 123.456)]
    assert tables.build(write(tmp_path, {"a.log": BOTH["a.log"]})).value("select count(*) from dim_runs") == 2
    assert tables.build(write(tmp_path, BOTH)).column(facts) == expected
    assert tables.rows("from mart_findings where check_name = 'copies_differ'") == []
    (tmp_path / "r.jsonl").unlink()
    assert tables.build(tmp_path).column(facts) == expected


@pytest.mark.parametrize(
    ("table", "result", "runs"),
    [
        (printed("123.46"), saved(123.456), 1),
        (printed("123.46"), saved(123.456, 99.1), 2),
        (printed("123.45"), saved(123.456), 2),
        (printed("123.46"), saved(123.456, stddev_ts=0.26), 2),
        (printed("123.46"), saved(123.456, model_size=4931838208), 2),
        (printed("123.46"), saved(123.456, n_gpu_layers=40), 2),
        (printed("123.46", build="abc1234"), saved(123.456), 2),
        (printed("123.46", "98.00"), saved(123.456, 99.1), 4),
        (printed("123.46"), saved(123.456) + saved(123.457), 2),
    ],
    ids=range(9),
)
def test_a_printed_row_is_a_copy_only_of_the_result_that_prints_it(tables, tmp_path, table, result, runs):
    assert len(Lake(tables, write(tmp_path, {"a.log": table, "r.jsonl": result})).read().runs()) == runs


@pytest.mark.parametrize("first", BOTH)
def test_the_ids_of_whichever_output_came_first_stay(tables, tmp_path, first):
    lake = Lake(tables, write(tmp_path, {first: BOTH[first]})).read()
    ids = set(lake.runs())
    for files in BOTH, {name: text + "\n" for name, text in BOTH.items()}, {"copy.jsonl": BOTH["r.jsonl"]}:
        write(tmp_path, files)
        assert set(lake.read().runs()) == ids
    (tmp_path / "r.jsonl").rename(tmp_path / "s.jsonl")
    assert lake.read().runs() == {run_id: ["a.log", "copy.jsonl", "s.jsonl"] for run_id in ids}


def test_a_fresh_build_takes_the_ids_of_the_saved_results(tmp_path):
    def ids(name, files):
        return set(Lake(Tables(tmp_path / name), write(tmp_path / f"{name}-files", files)).read().runs())

    assert ids("both", BOTH) == ids("saved", {"r.jsonl": BOTH["r.jsonl"]})


@pytest.mark.parametrize("first", BOTH)
def test_a_forgotten_run_stays_out_in_its_other_output(tables, tmp_path, first):
    lake = Lake(tables, write(tmp_path, {first: BOTH[first]})).read()
    forgotten, kept = lake.runs()
    lake.forget(forgotten)
    write(tmp_path, {name: text for name, text in BOTH.items() if name != first})
    assert lake.read().runs() == {kept: ["a.log", "r.jsonl"]}


@pytest.mark.parametrize(
    ("one", "other", "runs"),
    [
        ("2026-04-13/r.md", "2026-04-20/r.md", 2),
        ("r_20260413_0200.md", "r_20260413_0300.md", 2),
        ("13-04-2026/r.md", "20-04-2026/r.md", 2),
        ("run1.md", "run2.md", 2),
        ("rtx3090/r.md", "RTX_4090/r.md", 2),
        ("Ministral-8B-Q8_0.md", "Llama-3.1-8B-Q8_0.md", 2),
        ("llama3-8b.md", "Meta-Llama-3-8B.md", 1),
        ("2026-04-13/r.md", "latest/r.md", 1),
        ("2026-04-13/r.md", "r-20260413.md", 1),
        ("2026-04-13/r.md", "2026-05-01/2026-04-13/r.md", 1),
        ("backups/2026-04-13/r.md", "backups/2026-04-20/r.md", 1),
        ("disk1/run1.md", "disk2/run1.md", 1),
        ("r (1).md", "r (2).md", 1),
    ],
)
@pytest.mark.parametrize("in_turn", [False, True])
def test_equal_files_of_one_row_are_copies_unless_their_paths_say_otherwise(
    tables, tmp_path, one, other, runs, in_turn
):
    lake = Lake(tables, write(tmp_path, {one: bench_table(100)}))
    ids = set(lake.read().runs()) if in_turn else set()
    write(tmp_path, {other: bench_table(100)})
    assert len(lake.read().runs()) == runs
    assert ids <= set(lake.runs())


@pytest.mark.parametrize("text", [A, bench_table(100) + "\n" + bench_table(101)])
def test_equal_files_of_several_rows_are_copies_under_any_names(tables, tmp_path, text):
    assert len(Lake(tables, write(tmp_path, {"run1.md": text, "run2.md": text})).read().runs()) == 2


def test_equal_repeats_both_count_and_their_backups_do_not(tables, tmp_path):
    rates = {"run1.md": 100, "run2.md": 100, "run3.md": 70}
    files = {f"{folder}/{name}": bench_table(rate) for name, rate in rates.items() for folder in ("a", "b")}
    tables.build(write(tmp_path, files))
    assert tables.rows("select tokens_per_s, runs from mart_throughput_ranking") == [{"tokens_per_s": 90, "runs": 3}]
