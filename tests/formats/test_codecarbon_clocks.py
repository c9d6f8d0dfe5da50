"""CodeCarbon's durations, which tasks restart, and its dates, which spreadsheets rewrite."""

from datetime import datetime, timedelta

import pytest

from support import ROOT, write
from support.energy import findings, of, one, outcome

CASES = ROOT / "tests" / "cases" / "files"
HEADER = "timestamp,run_id,duration,emissions,ram_power,cpu_energy,ram_energy,energy_consumed,tracking_mode,pue\n"


def row(run_id, duration, measured=None, time="2026-03-14T11:00:00", mode="machine", pue=1):
    """A machine of 360 W, of which the memory draws 10."""
    kwh = (measured or duration) * pue / 10_000
    return f"{time},{run_id},{duration},0.1,10,{kwh * 35 / 36},{kwh / 36},{kwh},{mode},{pue}\n"


def tasks(run_id, *durations):
    return f"task_name,{HEADER}" + "".join(f"task{n},{row(run_id, seconds)}" for n, seconds in enumerate(durations))


def dated(name, *times):
    return HEADER + "".join(row(f"{name}{n}", 60, time=f'"{time}"') for n, time in enumerate(times))


READ = {
    "us": (["3/1/2026 9:05", "3/14/2026 9:05"], datetime(2026, 3, 1, 9, 5)),
    "us-short": (["3/14/26 2:05:09 PM"], datetime(2026, 3, 14, 14, 5, 9)),
    "day-first": (["01/03/2026 09:05:09", "14/03/2026 09:05:09"], datetime(2026, 3, 1, 9, 5, 9)),
    "dots": (["01.03.26 09:05"], datetime(2026, 3, 1, 9, 5)),
    "either-way": (["03-03-2026 09:05"], datetime(2026, 3, 3, 9, 5)),
    "named": (["1-Mar-26 09:05"], datetime(2026, 3, 1, 9, 5)),
    "named-first": (["March 1, 2026, 12:05 AM"], datetime(2026, 3, 1, 0, 5)),
    "appended": (["14/03/2026 09:05", "2026-04-01T10:00:00"], datetime(2026, 3, 14, 9, 5)),
}
REFUSED = {
    "ambiguous": (dated("x", "01/03/2026 10:00:10"), "could be 2026-01-03 or 2026-03-01"),
    "short-year": (dated("x", "25/03/26 10:00:10"), "could be 2025-03-26 or 2026-03-25"),
    "mixed": (dated("x", "14/03/2026 10:00", "03/15/2026 10:00"), "do not agree"),
    "no-such-day": (dated("x", "31/02/2026 10:00"), "cannot be read"),
    "no-id": (HEADER + row("", 60, time="3/14/2026 10:00"), "has lost its seconds"),
}
FILES = {
    **{
        f"{name}.csv": (CASES / f"codecarbon-{name}" / "emissions.csv").read_text()
        for name in ("clock-restarts", "ram-only")
    },
    "stopped/emissions.csv": HEADER + row("a", 100, 3600),
    "stopped/emissions_base_a.csv": tasks("a", 3500, 100),
    "copy-of-tasks.csv": tasks("a", 3500, 100),
    "alone.csv": HEADER + row("b", 100, 3600, pue=1.5),
    "before-tasks/emissions.csv": HEADER + row("c", 100, 130),
    "before-tasks/emissions_base_c.csv": tasks("c", 100),
    "growing.csv": HEADER + row("d", 100, time="2026-03-14T10:01:40") + row("d", 900, 1000, "2026-03-14T10:16:40"),
    "process.csv": HEADER + row("e", 600, mode="process") + row("e", 100, 700, "2026-03-14T11:01:40", "process"),
    "plain.csv": HEADER + row("f", 100, 130, pue=2),
    **{f"{name}.csv": dated(name, *times) for name, (times, _) in READ.items()},
    **{f"{name}.csv": text for name, (text, _) in REFUSED.items()},
}


@pytest.mark.parametrize(
    ("path", "wh", "seconds", "watts", "reported_s"),
    [
        ("clock-restarts.csv", 150, 1500, 360, 400),
        ("stopped/emissions.csv", 360, 3600, 360, 100),
        ("alone.csv", 540, 3600, 540, 100),
        ("before-tasks/emissions.csv", 13, 130, 360, 100),
        ("growing.csv", 100, 1000, 360, 900),
        ("process.csv", 70, None, None, 100),
    ],
)
def test_tasks_restart_the_duration_but_not_the_energy(built, path, wh, seconds, watts, reported_s):
    energy = one(built, "fct_energy", path, "total_energy_wh, duration_s, mean_power_w")
    assert list(energy.values()) == pytest.approx([wh, seconds, watts], abs=0.01)
    finding = findings(built, path)["clock_restarted"]
    assert [finding["reported_value"], finding["corrected_value"]] == pytest.approx([reported_s, seconds], abs=0.01)


def test_with_no_sign_of_a_task_the_duration_is_as_written(built):
    assert one(built, "fct_energy", "plain.csv")["duration_s"] == 100
    assert findings(built, "plain.csv") == {}


def test_a_total_without_the_processor_is_kept_and_flagged(built):
    energy = one(built, "fct_energy", "ram-only.csv")
    assert (energy["total_energy_wh"], energy["cpu_energy_wh"]) == (pytest.approx(0.03), None)
    assert list(findings(built, "ram-only.csv")) == ["no_cpu_energy"]


@pytest.mark.parametrize("name", READ)
def test_rewritten_dates_are_read_where_one_order_fits(built, name):
    times, first = READ[name]
    runs = of(built, "dim_runs", f"{name}.csv")
    assert (len(runs), runs[0]["started_at"]) == (len(times), first - timedelta(seconds=60))


@pytest.mark.parametrize("name", REFUSED)
def test_other_dates_are_refused_with_the_cure(built, name):
    status, message = outcome(built, f"{name}.csv")
    assert status == "rejected"
    assert REFUSED[name][1] in message
    assert "yyyy-mm-dd hh:mm:ss" in message


def test_a_file_that_a_spreadsheet_saved_again_holds_the_same_runs(tables, tmp_path):
    original = HEADER + row("a", 60) + row("", 30)
    before = tables.build(write(tmp_path, {"emissions.csv": original})).column("select run_id from dim_runs order by 1")
    tables.build(write(tmp_path, {"emissions.csv": original.replace("2026-03-14T", "3/14/2026 ")}))
    assert outcome(tables, "emissions.csv") == ("read", None)
    assert tables.column("select run_id from dim_runs order by 1") == before
