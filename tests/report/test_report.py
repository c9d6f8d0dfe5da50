"""What the report holds, and the files that it writes."""

import re
from xml.etree import ElementTree

import altair as alt
import duckdb
import jsonschema
import pytest

from benchhouse.error_text.shared import SharedErrors
from benchhouse.report import filling
from benchhouse.report.drawing import specification
from benchhouse.report.sections import SECTIONS
from benchhouse.report.writing import write_report
from benchhouse.warehouse.database import open_database
from support import ROOT, cli, write
from support.report_files import NAMES, serving_sweeps
from support.results import energy_run, llama_log


def panels_of(tables):
    with open_database(tables.warehouse) as db:
        chapters = filling.fill(db, SECTIONS, SharedErrors(db, keep_text=False))
    return {section.name: [panel for part in parts for panel in part.panels] for section, parts in chapters}


def page_of(tables, folder):
    write_report(tables.warehouse, folder / "report.html")
    return (folder / "report.html").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def example_panels(examples):
    return panels_of(examples)


def test_a_ranking_holds_one_comparison_group_in_the_order_of_the_mart(example_panels, examples):
    for name in ("energy", "throughput"):
        groups = [panel.group for panel in example_panels[name] if "rank" in panel.columns]
        shown = {group.title: [row["run_id"] for row in group.rows] for group in groups}
        ranked = examples.rows(
            f"select comparison_group, list(run_id order by rank, run_id) as ids from mart_{name}_ranking group by all"
        )
        assert shown == {row["comparison_group"]: row["ids"] for row in ranked}


def test_the_phases_of_a_bar_add_up_to_the_ranked_figure(example_panels):
    group, _, (figure,), _ = example_panels["energy"][0]
    bars = {}
    for part in figure.rows:
        bars[part["label"]] = bars.get(part["label"], 0) + part.get("value", 0)
    assert {"prefill", "decode"} <= {part.get("series") for part in figure.rows}
    assert list(bars.values()) == pytest.approx([row["gpu_wh_per_1000_queries"] for row in group.rows])


def test_prefill_and_decode_are_apart_on_a_log_axis(example_panels):
    (panel,) = [panel for panel in example_panels["batch-size"] if panel.group.title.startswith("llama_cpp_log")]
    assert [figure.title for figure in panel.figures] == ["Prefill throughput", "Decode throughput"]
    for figure, phase in zip(panel.figures, ("prefill", "decode"), strict=True):
        measured = [(row["batch_size"], row["tokens_per_s"]) for row in panel.group.rows if row["phase"] == phase]
        assert [(point["x"], point["y"]) for point in figure.rows] == measured
        assert specification(figure)["layer"][0]["encoding"]["x"]["scale"]["type"] == "log"


def test_history_holds_every_run_of_a_setup_from_the_first(example_panels, examples):
    (panel,) = [panel for panel in example_panels["history"] if panel.group.title.startswith("optimum_benchmark")]
    runs = examples.column("""
        select run_id from dim_runs where format = 'optimum_benchmark' and status = 'ok'
        qualify count(*) over (partition by series_id) > 1
    """)
    assert sorted(row["run_id"] for row in panel.group.rows) == sorted(runs)
    assert len(panel.figures[0].rows) == len(runs)


def test_energy_for_an_unknown_amount_of_work_is_listed_but_not_ranked(tables, tmp_path):
    rows = "timestamp,project_name,run_id,duration,emissions,cpu_energy,gpu_energy,ram_energy,energy_consumed\n"
    rows += "2026-04-01T10:00:00,train,one,60,0.001,0.001,0.002,0.001,0.004\n"
    (panel,) = panels_of(tables.build(write(tmp_path, {"emissions.csv": rows})))["energy"]
    assert [row["total_energy_wh"] for row in panel.group.rows] == [4]
    assert "rank" not in panel.columns
    assert not panel.figures


def test_a_chart_of_each_kind_is_valid_vega_lite(example_panels):
    """The report skips this check, for speed."""
    kinds = {figure.title: figure for panels in example_panels.values() for p in panels for figure in p.figures}
    assert len(kinds) > 10
    validator = jsonschema.Draft7Validator(alt.load_schema())
    for figure in kinds.values():
        validator.validate(specification(figure._replace(rows=[])))


def test_the_page_is_the_same_each_time_and_holds_no_absolute_path(example_report, examples, tmp_path):
    page = page_of(examples, tmp_path)
    assert page == example_report.read_text(encoding="utf-8")
    assert str(ROOT) not in page
    assert str(examples.folder) not in page


def test_paths_in_names_and_messages_lose_their_folders(tables, tmp_path):
    files = energy_run("a", model="/home/someone/models/tiny") | {"b.yml": llama_log()[:-60]}
    page = page_of(tables.build(write(tmp_path / "results", files), hardware="C:\\Users\\someone\\gpu"), tmp_path)
    assert "tiny" in page
    assert "someone" not in page
    assert str(tmp_path) not in page


def test_empty_sections_are_left_out(tables, tmp_path):
    page = page_of(tables.build(write(tmp_path / "results", energy_run("a"))), tmp_path)
    assert re.findall('<section id="(.*?)"', page) == ["energy"]


def test_a_warehouse_with_no_run_says_so(tables, tmp_path):
    page = page_of(tables.build(write(tmp_path / "results", {"notes.txt": "hello"})), tmp_path)
    assert "There is nothing to show yet." in page
    assert "<section" not in page


def test_what_does_not_fit_is_counted(tables, tmp_path, monkeypatch):
    files = {f"{task}.json": serving_sweeps(["m"], gpus=["A100"], task=task) for task in "abcdefghijkl"}
    for limit, value in {"ROWS_PER_PANEL": 4, "PANELS_PER_VIEW": 10, "DRAWN_PANELS_PER_VIEW": 1}.items():
        monkeypatch.setattr(filling, limit, value)
    page = page_of(tables.build(write(tmp_path / "results", files)), tmp_path)
    energy = page.split('<section id="energy">')[1].split("</section>")[0]
    assert energy.count("Only the first 4 rows are here.") == 10
    assert energy.count("<figure>") == energy.count("Drawn from the first 4 of 10 rows.") == 1
    assert "have a table but no chart" in energy
    assert "Another 2 did not fit." in energy


def test_extreme_numbers_are_drawn(tables, tmp_path):
    files = {
        f"run{index}.yml": llama_log(f"2026_03_0{index + 1}-10_00_00.000000001", batch, decode_us)
        for index, (batch, decode_us) in enumerate([(0, 5), (1, 1), (2**40, 10**18), (4, 0), (1, 10**17)])
    }
    files |= energy_run("a", 1e-200, model="a") | energy_run("b", 1e200, model="b")
    page = page_of(tables.build(write(tmp_path / "results", files), hardware="cpu"), tmp_path)
    assert {"energy", "batch-size", "history"} <= set(re.findall('<section id="(.*?)"', page))
    assert not re.search(r"NaN|undefined|Infinity", page.split("<script>")[0])


def test_figures_are_saved_under_plain_names_and_keep_text_as_text(tables, tmp_path):
    names = [*NAMES[:5], "bell\x07\uffff"]
    files = {
        f"{index}.json": serving_sweeps(names, gpus=["A100"], batches=[1], task=task)
        for index, task in enumerate(["../<b>", "<b>/.."])
    }
    tables.build(write(tmp_path / "results", files))
    done = cli("report", "-w", tables.folder, "-o", "out/page.html", "--figures", "out/figures", cwd=tmp_path)
    charts = (tmp_path / "out/page.html").read_text(encoding="utf-8").count("<figure>")
    assert f"Saved {charts} charts in out/figures" in done.stdout
    saved = sorted((tmp_path / "out/figures").iterdir())
    assert len(saved) == 2 * charts > 0
    assert all(re.fullmatch(r"[a-z0-9-]+\.(svg|png)", path.name) for path in saved)
    for svg in saved[1::2]:
        assert svg.with_suffix(".png").read_bytes().startswith(b"\x89PNG")
        picture = ElementTree.parse(svg).getroot()
        assert not {element.tag.rpartition("}")[2] for element in picture.iter()} & {"script", "img", "b"}
        if svg.name.startswith("energy"):
            assert set(NAMES[:5]) <= set(picture.itertext())


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["--output", "."], 2, "names a folder"),
        (["--output", "paper.pdf"], 2, "the report is HTML"),
        (["--output", "warehouse/benchhouse.duckdb"], 2, "own database"),
        (["--figures", "notes.txt"], 2, "needs a folder"),
        ([], 1, "there is no warehouse"),
    ],
)
def test_mistakes_are_named_and_write_nothing(tmp_path, arguments, status, cause):
    write(tmp_path, {"notes.txt": "mine"})
    assert cause in cli("report", *arguments, status=status, cwd=tmp_path).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_tables_of_another_release_ask_for_a_build(tmp_path):
    duckdb.connect(tmp_path / "benchhouse.duckdb").close()
    assert "Run `benchhouse build`" in cli("report", "-w", ".", status=1, cwd=tmp_path).stderr


def test_the_demo_writes_the_report_and_says_where(tmp_path):
    assert "demo-warehouse/report.html" in cli("demo", cwd=tmp_path).stdout
    page = (tmp_path / "demo-warehouse/report.html").read_text(encoding="utf-8")
    assert "Energy by phase" in page
    assert "made up" in page


def test_filters_narrow_every_section_and_are_named(examples, tmp_path):
    kept = set(examples.column("select run_id from dim_runs where format = 'llama_bench' and model ilike '%llama%'"))
    cli("report", "--where", "format=LLAMA_BENCH", "--model", "llama", "-w", examples.folder, cwd=tmp_path)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert set() < set(re.findall(r"<td>([0-9a-f]{16})</td>", page)) <= kept
    assert f"leave out {examples.value('select count(*) from dim_runs') - len(kept)} runs" in page
    assert 'id="predictions"' not in page
    assert "Did you mean" in cli("report", "--where", "formt=x", "-w", examples.folder, cwd=tmp_path, status=2).stderr


def test_repeats_are_one_bar_and_an_excluded_run_is_in_no_figure(tables, tmp_path):
    files = {"benchhouse.yml": 'exclude: [{files: "**/*-13-00-00/**", reason: Shared the GPU}]'}
    for hour, kwh in (10, 0.009), (11, 0.010), (12, 0.005), (13, 0.5):
        files |= energy_run(f"a/2026-03-01-{hour}-00-00", kwh, model="a")
    files |= energy_run("b/2026-03-01-13-00-00", 0.5, model="b")
    tables.build(write(tmp_path / "runs", files))
    page = page_of(tables, tmp_path)
    findings, _, figures = page.partition('<section id="energy">')
    assert "2 excluded" in findings
    assert "Shared the GPU" in findings
    excluded = tables.column("select run_id from dim_runs where excluded_reason is not null")
    assert [run_id for run_id in excluded if run_id in figures] == []
    assert "Whiskers are one standard deviation" in figures
