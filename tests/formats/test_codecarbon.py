from datetime import datetime

import pytest

from support import write
from support.energy import findings, of, one, outcome

HEADER = (
    "timestamp,project_name,run_id,duration,emissions,cpu_energy,gpu_energy,ram_energy,energy_consumed,"
    "region,cpu_model,gpu_model,longitude,latitude,pue\n"
)


def row(second, run_id, duration, wh, gpus="2 x Tesla T4"):
    kwh = wh and wh / 1000
    energies = ",,,," if wh is None else f"{kwh / 2},{kwh / 4},{kwh / 2},{kwh / 4},{kwh}"
    return f"2026-03-01T10:00:{second:02},tuning,{run_id},{duration},{energies},north,Xeon,{gpus},13.37,52.52,1.0\n"


FILES = {
    "flushed.csv": HEADER + row(10, "a", 10, 4) + row(15, "b", 5, 1) + row(20, "a", 20, 8) + row(30, "a", 30, None),
    "no-ids.csv": HEADER + row(10, "", 10.2, 4) + row(20, "None", 20.9, 8) + row(50, "", 25, 16),
    "junk.csv": HEADER + row(10, "c", 10, 4) + "1.0,,,,,,,,,,,,,,\n" + "Xeon,1,13.37\n" + row(20, "d", 5, 2),
    "short.csv": HEADER + row(10, "e", 10, 4).replace(",north", ""),
    "version-1.csv": "timestamp,experiment_id,duration,emissions,energy_consumed\n"
    "2021-03-01T10:00:10,x,10,0.5,0.001\n2021-03-01T10:00:20,x,20,0.7,0.002\n",
    "cpu.csv": HEADER + "2026-03-01T10:00:10,codecarbon,f,10,0.1,0.003,0,0.001,0.004,,Xeon,,,,1.5\n",
    "zero.csv": HEADER + row(10, "g", 10, 0),
    "blank.csv": HEADER + row(10, "h", 10, None),
    "tasks/emissions.csv": HEADER + row(30, "i", 30, 12),
    "tasks/emissions_base_i.csv": f"task_name,{HEADER}load,{row(10, 'i', 10, 3)}infer,{row(30, 'i', 20, 9)}",
    "only-tasks.csv": f"task_name,{HEADER}load,{row(10, 'j', 10, 3)}infer,{row(30, 'j', 20, 9)}",
    "backup/emissions.csv": HEADER + row(10, "l", 10, 4),
    "backup/emissions.csv.bak": HEADER + row(10, "l", 10, 4) + row(5, "m", 3, 1),
}


def totals(built, path):
    return [row["total_energy_wh"] for row in of(built, "fct_energy", path)]


@pytest.mark.parametrize(
    ("path", "energies"),
    [("flushed.csv", [8, 1]), ("no-ids.csv", [8, 16]), ("version-1.csv", [1, 2]), ("backup", [4, 1])],
)
def test_a_run_counts_once_by_its_last_row_with_an_energy(built, path, energies):
    assert sorted(totals(built, path)) == pytest.approx(sorted(energies))


def test_what_a_run_keeps(built):
    run, _ = of(built, "dim_runs", "flushed.csv")
    assert (run["started_at"], run["hardware"], run["config_name"]) == (
        datetime(2026, 3, 1, 10),
        "2x Tesla T4",
        "tuning",
    )
    energy, _ = of(built, "fct_energy", "flushed.csv", "gpu_energy_wh, co2_kg, duration_s, mean_power_w, queries")
    assert list(energy.values()) == [4, 0.004, 20, pytest.approx(1440), None]


def test_no_coordinates_are_kept(built):
    assert not any(number in str(built.everything()) for number in ("13.37", "52.52"))


def test_junk_rows_are_counted(built):
    assert totals(built, "junk.csv") == [4, 2]
    assert outcome(built, "junk.csv") == (
        "read",
        "2 row(s) with no time or duration were left out, the first on line 3",
    )


def test_a_short_row_gives_its_energy_but_not_its_shifted_hardware(built):
    assert totals(built, "short.csv") == [4]
    assert one(built, "dim_runs", "short.csv")["hardware"] is None


def test_a_machine_with_no_gpu(built):
    assert one(built, "fct_energy", "cpu.csv")["gpu_energy_wh"] is None
    assert one(built, "dim_runs", "cpu.csv", "hardware, settings") == {"hardware": "Xeon", "settings": '{"pue":1.5}'}


def test_no_energy_is_not_zero_energy(built):
    assert totals(built, "zero.csv") == [None]
    assert "lost_passes" in findings(built, "zero.csv")
    assert one(built, "dim_runs", "blank.csv")["status"] == "failed"


@pytest.mark.parametrize("path", ["tasks", "only-tasks.csv"])
def test_tasks_are_not_cumulative_and_do_not_count_beside_their_run(built, path):
    assert sum(row["total_energy_wh"] for row in of(built, "fct_energy", path) if row["phase_role"] == "work") == 12


def test_a_growing_run_is_updated(tables, tmp_path):
    first = HEADER + row(10, "a", 10, 4) + row(12, "", 2, 1)
    query = "select run_id, total_energy_wh from fct_energy order by 2"
    before = tables.build(write(tmp_path, {"emissions.csv": first})).rows(query)
    grown = first + row(15, "", 5, 2) + row(20, "a", 20, 8) + row(40, "b", 9, 16)
    after = tables.build(write(tmp_path, {"emissions.csv": grown})).rows(query)
    assert [row["total_energy_wh"] for row in after] == [2, 8, 16]
    assert [row["run_id"] for row in after[:2]] == [row["run_id"] for row in before]
