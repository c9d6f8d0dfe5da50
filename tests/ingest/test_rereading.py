"""What stays when a table or its mapping changes."""

import pytest

from benchhouse_ingest import readers
from support import write
from support.lakes import Lake, bandwidth, case, mapping, speeds

RUNS = "select strftime(started_at, '%m-%d'), model, value from runs inner join mapped_values using (entry_id)"


def test_a_corrected_mapping_replaces_the_misread_runs_and_a_removed_one_takes_them(tables, tmp_path):
    source = case("corrected-mapping", tmp_path)
    lake = Lake(tables, source).read()
    config, table = (source / "benchhouse.yml").read_text(), (source / "t.csv").read_text()
    write(source, {"benchhouse.yml": config.replace("%m/%d", "%d/%m"), "t.csv": table + "13/04/2026,a,11\n"})
    assert lake.read().rows(RUNS) == [("04-03", "a", 10), ("04-13", "a", 11)]
    (source / "benchhouse.yml").unlink()
    assert lake.read().runs() == {}


def test_a_run_stays_when_another_of_the_same_day_overwrites_it(tables, tmp_path):
    source = case("same-day-overwrite", tmp_path)
    lake = Lake(tables, source).read()
    write(source, {"t.csv": speeds("2026-03-04,b,20")})
    assert lake.read().rows(RUNS) == [("03-04", "a", 10), ("03-04", "b", 20)]


@pytest.mark.parametrize(
    ("before", "after", "values"),
    [
        (["2026-03-04,a,10"], ["2026-03-04,a,20"], [10, 20]),
        (["2026-03-04,a,100", "2026-03-04,b,5"], ["2026-03-04,a,20", "2026-03-04,b,5"], [5, 20]),
        (["2026-03-04,a,10", "2026-03-04,a,11"], ["2026-03-04,a,11"], [10, 11]),
        (["2026-03-04 10:30,a,100"], ["2026-03-04 10:30,a,20"], [20]),
    ],
)
def test_a_correction_replaces_a_figure_but_a_second_run_does_not(tables, tmp_path, before, after, values):
    config = mapping("%Y-%m-%d %H:%M" if ":" in before[0] else "%Y-%m-%d")
    lake = Lake(tables, write(tmp_path, {"benchhouse.yml": config, "t.tab": speeds(*before)})).read()
    write(tmp_path, {"t.tab": speeds(*after)})
    assert [value for (value,) in lake.read().rows("select value from mapped_values")] == values


def test_a_half_written_number_is_replaced(tables, tmp_path):
    table = speeds("2026-03-04,a,125")
    lake = Lake(tables, write(tmp_path, {"benchhouse.yml": mapping(), "t.tab": table[:-2]})).read()
    write(tmp_path, {"t.tab": table})
    assert lake.read().rows(RUNS) == [("03-04", "a", 125)]


def test_only_overwritten_rows_outlive_a_mapping_that_changes_with_them(tables, tmp_path):
    files = {"benchhouse.yml": mapping("%m/%d/%Y"), "t.tab": speeds("05/05/2026,old,1", "03/04/2026,a,10")}
    lake = Lake(tables, write(tmp_path, files)).read()
    write(tmp_path, {"benchhouse.yml": mapping("%d/%m/%Y"), "t.tab": speeds("03/04/2026,a,10")})
    assert lake.read().rows(RUNS) == [("04-03", "a", 10), ("05-05", "old", 1)]


def test_a_run_whose_file_was_emptied_outlives_a_corrected_reader(tables, tmp_path, monkeypatch):
    lake = Lake(tables, write(tmp_path, {"a.csv": bandwidth(1, 2), ".b.csv.Xa81Zq": ""})).read()
    write(tmp_path, {"a.csv": ""})
    lake.read()
    monkeypatch.setattr(readers, "_SHARED_VERSION", 0)
    assert (lake.read().ingested.files_opened, lake.files()) == (2, ["a.csv"])
