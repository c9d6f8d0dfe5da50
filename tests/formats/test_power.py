"""nvidia-smi logs, and the energy of the runs beside them."""

import json
from datetime import datetime, timedelta
from itertools import count

import pytest

from support import write
from support.energy import findings, of, one, outcome

_days = count()
HEADER = "timestamp, index, power.draw [W]\n"


def new_day():
    """Logs that start alike are copies of one run, so each case gets a day of its own."""
    return datetime(2026, 5, 1, 12) + timedelta(days=next(_days))


def stamp(start, seconds):
    return f"{start + timedelta(seconds=seconds):%Y/%m/%d %H:%M:%S.%f}"[:-3]


def log(seconds=range(11), watts=(100, 50), start=None, header=HEADER, line="{time}, {gpu}, {w:.2f} W\n", apart=0.0):
    """`watts` has each GPU's power, or a function of the second."""
    start = start or new_day()
    return header + "".join(
        line.format(time=stamp(start, second + gpu * apart), gpu=gpu, w=power(second) if callable(power) else power)
        for second in seconds
        for gpu, power in enumerate(watts)
    )


def unnamed(**options):
    return log(header="timestamp, power.draw [W]\n", line="{time}, {w:.2f} W\n", **options)


def without_line(text, number):
    lines = text.splitlines(keepends=True)
    return "".join(lines[:number] + lines[number + 1 :])


def serving(start, end_s, duration):
    ended_at = start + timedelta(seconds=end_s)
    return json.dumps(
        {
            "date": f"{ended_at:%Y%m%d-%H%M%S}",
            "model_id": "org/served",
            "num_prompts": 10,
            "completed": 10,
            "duration": duration,
            "total_input_tokens": 5000,
            "total_output_tokens": 1000,
            "output_throughput": 1000 / duration,
        }
    )


def beside(folder, end_s=8, duration=5.5, later_s=0, **options):
    start = new_day()
    power = log(start=start + timedelta(seconds=later_s), **options)
    return {f"{folder}/serve.json": serving(start, end_s, duration), f"{folder}/power.csv": power}


def with_silent_gpu(folder, from_s):
    files = beside(folder, watts=[100, lambda second: 50 if second < from_s else 0])
    return {path: text.replace(", 0.00 W", ", [N/A]") for path, text in files.items()}


def with_second_log(folder, gpu):
    start = new_day()
    return {
        f"{folder}/serve.json": serving(start, 8, 5.5),
        f"{folder}/a.csv": log(start=start, watts=[100]),
        f"{folder}/b.csv": log(start=start, watts=[50], line=f"{{time}}, {gpu}, {{w}} W\n"),
    }


APPENDED, SCOPED, SHARED, OWN, ZONED = (new_day() for _ in range(5))
UTC_LOG = "timestamp,power.draw\n" + "".join(f"{ZONED:%F}T10:00:{second:02}Z,150\n" for second in range(11))
LOGS = {
    "indexed.csv": log(),
    "nounits.csv": log(header="Power.Draw [W];Timestamp;Index\r\n", line="{w:.1f};{time};{gpu}\r\n").replace(
        ".0;", ",0;"
    ),
    "uuids.csv": log(header="uuid, timestamp, power.draw.instant [W]\n", line="GPU-{gpu}f, {time}, {w} W\n"),
    "bursts.csv": unnamed(apart=0.004),
    "slow-bursts.csv": unnamed(apart=0.06),
    "same-time.csv": unnamed(),
    "lost-row.csv": without_line(unnamed(apart=0.004), 8),
    "no-header.log": log(header="", line="{time}, 40 %, {w} W\n", apart=0.004),
    "own-counter.csv": log(header="timestamp,gpu,index,power.draw\n", line="{time},{gpu}, 0, {w}\n"),
    "missing.csv": log().replace("05.000, 0, 100.00 W", "05.000, 0, [Unknown Error]"),
    "newest-first.csv": log(range(10, -1, -1)),
    "restarted.csv": log(range(6), start=APPENDED) + "2026/05" + log(range(6, 11), start=APPENDED),
    "cut.csv": log(range(12), watts=[150])[:-7],
    "fast.csv": unnamed(seconds=[step / 100 + step % 3 / 500 for step in range(1000)] + [10], watts=[150]),
}
FILES = {
    **{f"logs/{name}": content for name, content in LOGS.items()},
    "ramp.csv": log([0, 1, 3], watts=[lambda second: 10 * second]),
    "gap.csv": log([0, 1, 2, 3, 103, 104], watts=[36]),
    "backwards.csv": log([100, 101, 102, 0, 1], watts=[100]),
    "display-card.csv": log().replace("1, 50.00 W", "1, [N/A]"),
    "offset.csv": "timestamp,power.draw\n2026-01-05T08:00:00+08:00,10\n2026-01-05T08:00:01+08:00,10\n",
    "summer/power.csv": "timestamp,power.draw\n2026/03/29 01:59:59,10\n2026/03/29 03:00:00,10\n",
    "summer/benchhouse.yml": "labels: {timezone: Europe/Paris}",
    "no-power.csv": log(header="timestamp, index, utilization.gpu [%]\n", line="{time}, {gpu}, 5 %\n"),
    "no-time.csv": "power.draw [W]\n100.00 W\n101.00 W\n",
    "two-watts.csv": log(header="", line="{time}, {w} W, 300.00 W\n"),
    "no-pause.csv": unnamed(seconds=[step / 100 for step in range(100)], apart=0.005),
    **beside("steady"),
    **beside("rising", watts=[lambda second: 10 * second]),
    **beside("partly", end_s=12),
    **with_silent_gpu("silent", from_s=0),
    **with_silent_gpu("fell-silent", from_s=6),
    **beside("outside", later_s=7200),
    **beside("holed", end_s=18, duration=16, seconds=[*range(6), *range(15, 21)]),
    **beside("hiccup", end_s=500, duration=500, seconds=[*range(100), *range(103, 501)]),
    **beside("coarse", duration=0.5),
    **with_second_log("split", gpu=1),
    **with_second_log("twice", gpu=0),
    "scoped/results/serve.json": serving(SCOPED, 8, 5.5),
    "scoped/logs/power.csv": log(start=SCOPED),
    "scoped/benchhouse.yml": "labels: {scope: night}",
    "elsewhere/serve.json": serving(SCOPED, 9, 5.5),
    "shared/one.json": serving(SHARED, 8, 5.5),
    "shared/two.json": serving(SHARED, 9, 5.5),
    "shared/power.csv": log(start=SHARED),
    "own/serve.json": serving(OWN, 8, 5.5),
    "own/power.csv": log(start=OWN),
    "own/emissions.csv": f"timestamp,duration,emissions,energy_consumed\n{stamp(OWN, 8)},5,0.1,0.007\n",
    "one-zone/serve.json": serving(ZONED, 8, 5.25),
    "one-zone/power.csv": UTC_LOG.replace("150", "151"),
    "zoned/serve.json": serving(ZONED, 8, 5.5),
    "zoned/power.csv": UTC_LOG,
    "zoned/benchhouse.yml": "labels: {timezone: Europe/Paris}",
}


def joules(built, path):
    return one(built, "fct_energy", path)["gpu_energy_wh"] * 3600


@pytest.mark.parametrize("name", LOGS)
def test_150_watts_for_ten_seconds_however_they_were_logged(built, name):
    assert joules(built, f"logs/{name}") == pytest.approx(1500)


def test_readings_and_their_gpus(built):
    readings = of(built, "fct_power", "logs/lost-row.csv")
    assert {(row["device"], row["power_w"]) for row in readings} == {(0, 100), (1, 50)}
    assert list(findings(built, "logs/lost-row.csv")) == ["power_layout_inferred"]
    assert findings(built, "logs/indexed.csv") == {}


def test_a_missing_reading_is_null(built):
    assert sum(row["power_w"] is None for row in of(built, "fct_power", "logs/missing.csv")) == 1


def test_energy_is_the_trapezoid_over_real_times(built):
    row = one(built, "fct_energy", "ramp.csv")
    assert (row["gpu_energy_wh"] * 3600, row["duration_s"], row["mean_power_w"]) == pytest.approx((45, 3, 15))


def test_a_gap_is_reported_with_the_energy_without_it(built):
    finding = findings(built, "gap.csv")["gap_in_power_log"]
    assert (finding["reported_value"], finding["corrected_value"]) == pytest.approx((1.04, 0.04))


@pytest.mark.parametrize(
    ("path", "energy", "check"),
    [("backwards.csv", 300, "power_log_runs_backwards"), ("display-card.csv", 1000, "gpu_without_power")],
)
def test_doubtful_logs(built, path, energy, check):
    assert joules(built, path) == pytest.approx(energy)
    assert list(findings(built, path)) == [check]


def test_time_zones(built):
    assert one(built, "dim_runs", "offset.csv")["started_at"] == datetime(2026, 1, 5)
    assert joules(built, "summer") == pytest.approx(10)


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("no-power.csv", "read", "no power.draw column"),
        ("no-time.csv", "rejected", "no timestamp column"),
        ("two-watts.csv", "rejected", "add the header line"),
        ("no-pause.csv", "rejected", "alternate between 2 GPUs"),
    ],
)
def test_logs_that_give_no_energy_say_why(built, path, status, cause):
    assert outcome(built, path)[0] == status
    assert cause in outcome(built, path)[1]
    assert of(built, "dim_runs", path) == []


@pytest.mark.parametrize("folder", ["steady", "split", "zoned", "scoped/results"])
def test_a_run_gets_the_energy_of_its_window_summed_over_gpus(built, folder):
    row = one(built, "mart_energy_ranking", f"{folder}/serve.json")
    assert (row["gpu_j_per_token"], row["gpu_wh_per_1000_queries"]) == pytest.approx((0.825, 825 / 36))
    assert one(built, "fct_energy", f"{folder}/serve.json")["power_run_id"] is not None


def test_power_is_interpolated_at_the_ends_of_a_window(built):
    assert joules(built, "rising/serve.json") == pytest.approx(5 * (8**2 - 2.5**2))


@pytest.mark.parametrize(
    ("folder", "check", "words"),
    [
        ("partly", "power_window_not_covered", "covers only 3.5 s of its 5.5 s"),
        ("silent", "power_window_not_covered", "GPU 1 has no power readings"),
        ("fell-silent", "power_window_not_covered", "GPU 1 has power readings for only 2.5 s of its 5.5 s"),
        ("outside", "power_window_not_covered", "does not reach"),
        ("coarse", "power_window_not_covered", "fewer than two readings"),
        ("holed", "gap_in_power_log", "10 s of its 16 s"),
        ("one-zone", "unknown_time_zone", "timezone="),
        ("twice", "several_power_logs", "keep one"),
    ],
)
def test_a_doubtful_window_is_a_finding_and_gives_no_energy(built, folder, check, words):
    assert of(built, "fct_energy", f"{folder}/serve.json") == []
    assert words in findings(built, f"{folder}/serve.json")[check]["message"]


def test_a_gap_of_under_one_percent_is_bridged_and_reported(built):
    assert joules(built, "hiccup/serve.json") == pytest.approx(75_000)
    assert findings(built, "hiccup/serve.json")["gap_in_power_log"]["severity"] == "info"


def test_runs_that_overlap_are_flagged(built):
    assert all("power_window_shared" in findings(built, f"shared/{name}.json") for name in ("one", "two"))
    assert findings(built, "steady/serve.json") == findings(built, "own") == {}


def test_a_log_gives_nothing_to_runs_elsewhere_or_with_their_own_energy(built):
    assert of(built, "fct_energy", "elsewhere") == []
    assert one(built, "fct_energy", "own/emissions.csv", "total_energy_wh, power_run_id") == {
        "total_energy_wh": 7,
        "power_run_id": None,
    }


def test_a_growing_log_stays_one_run(tables, tmp_path):
    start, query = new_day(), "select run_id, gpu_energy_wh * 3600 as joules from fct_energy"
    before = tables.build(write(tmp_path, {"power.csv": log(range(3), start=start)})).row(query)
    after = tables.build(write(tmp_path, {"power.csv": log(range(5), start=start)})).row(query)
    assert after == {"run_id": before["run_id"], "joules": pytest.approx(600)}
