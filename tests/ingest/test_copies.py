"""Which records are one measurement, found twice."""

import itertools

import pytest

from support import write
from support.lakes import Lake, bench_table, case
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
