"""The page as a browser shows it."""

import json

import pytest

from benchhouse.report.writing import write_report
from support import write
from support.report_files import NAMES, serving_sweeps, two_thousand_setups
from support.tables import Tables

CHARTS = """
    document.querySelectorAll("details:not(.numbers)").forEach((folded) => (folded.open = true));
    return Array.from(document.querySelectorAll("figure"), (figure) => ({
        title: figure.querySelector("b").textContent,
        width: figure.querySelector("svg").getBoundingClientRect().width,
        height: figure.querySelector("svg").getBoundingClientRect().height,
        marks: Array.from(figure.querySelectorAll(".role-mark > [aria-label]")).filter((mark) => {
            const box = mark.getBoundingClientRect(), frame = mark.ownerSVGElement.getBoundingClientRect();
            return box.width > 0 && box.height > 0 && box.left >= frame.left && box.right <= frame.right;
        }).length,
        axes: Array.from(figure.querySelectorAll(".role-axis-title"), (title) => title.textContent),
        legend: figure.querySelectorAll(".role-legend-label").length,
    }));
"""


def visit(browser, page):
    """Opens the page, and checks that it asked for nothing and complained of nothing."""
    browser.get("about:blank")
    for log in ("browser", "performance"):
        browser.get_log(log)
    browser.get(page.as_uri())
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    requests = {event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"}
    assert requests - {"data:,"} == {page.as_uri()}
    assert browser.get_log("browser") == []


def report_of(files, folder):
    (folder / "warehouse").mkdir()
    tables = Tables(folder / "warehouse").build(write(folder / "results", files))
    write_report(tables.warehouse, folder / "report.html")
    return folder / "report.html"


def column(browser, table, heading):
    script = """
        const rows = arguments[0].querySelectorAll("tbody tr:not([hidden])");
        return Array.from(rows, (row) => row.cells[arguments[1]].textContent);
    """
    return browser.execute_script(script, table, headings(table).index(heading))


def headings(table):
    return table.parent.execute_script("return Array.from(arguments[0].rows[0].cells, (c) => c.textContent)", table)


def sort_by(table, heading):
    table.find_elements("css selector", "th button")[headings(table).index(heading)].click()


def tooltip_of(browser, mark):
    from selenium.webdriver import ActionChains

    browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", mark)
    ActionChains(browser, duration=0).move_to_element(mark).perform()
    return browser.find_element("id", "tooltip").text


def test_every_chart_of_the_examples_is_drawn_with_units_and_a_legend(browser, example_report):
    visit(browser, example_report)
    sections = browser.execute_script("return Array.from(document.querySelectorAll('section'), (s) => s.id)")
    assert (
        sections == "findings energy throughput frontier batch-size predictions stages plans bandwidth history".split()
    )
    assert [name for name in sections if not browser.find_elements("css selector", f"#{name} svg")] == ["findings"]
    for chart in browser.execute_script(CHARTS):
        assert chart["marks"] > 0, chart
        assert chart["legend"] > 0, chart
        assert any("(" in title or "layer" in title.lower() or "cost" in title.lower() for title in chart["axes"]), (
            chart
        )


def test_pointing_at_a_bar_shows_its_numbers(browser, example_report, examples):
    visit(browser, example_report)
    bar = browser.find_element("css selector", "#energy [aria-label^='phase: decode']")
    lines = dict(line.split(": ", 1) for line in tooltip_of(browser, bar).splitlines())
    ranked = examples.row("from mart_energy_ranking where run_id = ?", lines["run"])
    decode = examples.row("from fct_energy where run_id = ? and phase = 'decode'", lines["run"])
    assert lines["model"] == ranked["model"]
    assert float(lines["GPU Wh per 1,000 queries"]) == pytest.approx(ranked["gpu_wh_per_1000_queries"], rel=1e-3)
    assert float(lines["in this phase"]) == pytest.approx(
        1000 * decode["corrected_gpu_energy_wh"] / decode["queries"], rel=1e-3
    )


def test_a_missing_value_sorts_last_both_ways(browser, example_report):
    visit(browser, example_report)
    table = browser.find_element("css selector", "#energy table")
    for _ in range(2):
        sort_by(table, "as reported")
        cells = column(browser, table, "as reported")
        assert cells[0] != ""
        assert cells[-1] == ""


def test_two_thousand_setups_stay_readable_and_all_can_be_found(browser, tmp_path):
    page = report_of(two_thousand_setups(), tmp_path)
    assert page.stat().st_size < 8e6
    visit(browser, page)
    table = browser.find_element("css selector", "#energy table")
    heading = "GPU Wh per 1,000 queries"

    def figures():
        return [float(cell.replace(",", "")) for cell in column(browser, table, heading)]

    ranked = figures()
    assert len(ranked) == 2000
    assert ranked[0] < 10 < 1000 < ranked[-1]  # as text, these would sort differently
    sort_by(table, "model")
    assert list(dict.fromkeys(column(browser, table, "model"))) == [f"acme/model-{size}B" for size in range(1, 41)]
    sort_by(table, heading)
    assert figures() == sorted(ranked)
    sort_by(table, heading)
    assert figures() == sorted(ranked, reverse=True)
    browser.find_element("css selector", "#energy input").send_keys("l40 -37b")
    assert column(browser, table, "model") == ["acme/model-37B"] * 10

    for chart in browser.execute_script(CHARTS):
        assert chart["width"] < 1000, chart
        assert chart["height"] < 600, chart
        assert chart["legend"] <= 8, chart
    assert browser.get_log("browser") == []


def test_names_stay_text(browser, tmp_path):
    visit(
        browser, report_of({"a.json": serving_sweeps(NAMES, gpus=NAMES[:1], batches=(1, 8), task=NAMES[1])}, tmp_path)
    )
    assert browser.title == "Benchmark report"
    assert len(browser.find_elements("css selector", "script, img")) == 1  # our own script
    assert set(column(browser, browser.find_element("css selector", "#energy table"), "model")) == set(NAMES)
    bars = browser.find_elements("css selector", "#energy .role-mark > [aria-label]")
    assert len(bars) == 2 * len(NAMES)
    assert f"model: {NAMES[0]}" in tooltip_of(
        browser, next(b for b in bars if f"model: {NAMES[0]}" in b.get_dom_attribute("aria-label"))
    )
    assert not browser.find_elements("css selector", "#tooltip *")
    legend = browser.find_elements("css selector", "#batch-size .role-legend-label")
    assert {label.get_attribute("textContent") for label in legend} == set(NAMES)
    assert browser.get_log("browser") == []
