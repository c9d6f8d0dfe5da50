"""No number stops the report."""

import re
import shutil

import duckdb
import pytest

from benchhouse.report import filling
from benchhouse.report.sections import SECTIONS
from benchhouse.report.writing import write_report
from benchhouse.warehouse.folder import Warehouse
from support import cli, write

LEFT_OUT = "a number here is too large or too small to draw"
DRAWING = [section.name for section in SECTIONS if any(view.draw for view in section.views)]
# The numbers that count things, and reach an axis.
COUNTS = ("batch_size", "size_bytes", "stage", "end_layer", "layers", "micro_batches")


def test_one_huge_speed_costs_only_its_own_charts(tables, tmp_path):
    mapping = "{files: t.csv, columns: {model: m, tokens_per_s: speed, gpu_energy: joules}, units: J, "
    mapping += "values: {tokens: 10, queries: 1, phase: decode}}"
    files = {"benchhouse.yml": f"tables: [{mapping}]", "t.csv": "m,speed,joules\na,100,5\nb,1.7e308,9\n"}
    tables.build(write(tmp_path / "in", files))
    done = cli("report", "-w", tables.folder, "--figures", "figures", cwd=tmp_path)
    assert "are left out: a number is too large" in done.stderr
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert LEFT_OUT in page
    assert "1.700e+308" in page
    assert [path.name[:6] for path in tmp_path.glob("figures/*.png")] == ["energy"]


def sections_with(examples, folder, monkeypatch, kinds, value, columns=None):
    """Writes the report, after `value` went into about half the rows of every such column."""
    with duckdb.connect(shutil.copy(examples.warehouse.database, folder)) as db:
        listed = "select table_name, column_name from duckdb_columns() where schema_name = 'main' and data_type in ?"
        for table, column in db.execute(listed, [kinds]).fetchall():
            if not table.startswith("dim_") and (columns is None or column in columns):
                db.execute(f'update {table} set "{column}" = {value} where rowid % 2 = 0 and "{column}" is not null')
    monkeypatch.setattr(filling, "DRAWN_PANELS_PER_VIEW", 1)
    write_report(Warehouse(folder), folder / "report.html")
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert not re.search(r"NaN|undefined|Infinity", page.split("<script>")[0])
    # A mark far outside its axes would make the picture as large.
    assert all(float(side) < 5000 for side in re.findall(r'<svg [^>]*?(?:width|height)="(.*?)"', page))
    return dict(re.findall(r'<section id="(.*?)">(.*?)</section>', page, re.S))


@pytest.mark.parametrize("value", ["1.7e308", "-1.7e308", "1e-300", "'inf'"])
def test_every_section_says_that_it_cannot_draw(examples, tmp_path, monkeypatch, value):
    sections = sections_with(examples, tmp_path, monkeypatch, ["DOUBLE"], value)
    assert [name for name in DRAWING if LEFT_OUT not in sections[name]] == []


@pytest.mark.parametrize("value", ["9e99", "-9e99"])
def test_every_section_draws_what_an_axis_can_hold(examples, tmp_path, monkeypatch, value):
    sections = sections_with(examples, tmp_path, monkeypatch, ["DOUBLE"], value)
    assert [name for name in DRAWING if "<figure>" not in sections[name]] == []


@pytest.mark.parametrize(("kind", "value"), [("BIGINT", 2**63 - 1), ("BIGINT", -(2**63) + 1)])
def test_counts_may_be_extreme_too(examples, tmp_path, monkeypatch, kind, value):
    assert set(DRAWING) <= sections_with(examples, tmp_path, monkeypatch, [kind], value, COUNTS).keys()
