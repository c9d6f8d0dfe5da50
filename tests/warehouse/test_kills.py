"""Killed at any moment, a command leaves the old answer or the new one, and the next one clears up.

`make soak` tries 200 seeded moments in place of the few here.
"""

import functools
import os
import random
import shutil
import signal
import subprocess
import time
from typing import NamedTuple

import pytest

from benchhouse_ingest.ingest import ingest
from benchhouse_ingest.lake.manifest import load_manifest
from support import SABOTAGE, cli, lake_rows, write
from support.results import energy_run, llama_log
from support.tables import Tables

POINTS = int(os.environ.get("SOAK_POINTS", "10"))
KINDS = ["ingest", "compaction", "forget", "build", "build"]


class Scene(NamedTuple):
    before: Tables
    arguments: list
    lakes: tuple  # the old rows, and the new
    answers: tuple  # the old tables, and the new
    changes: int
    seconds: float


def start(scene_arguments, warehouse, what="SIGKILL", change=0):
    command = [*SABOTAGE, what, str(change), *map(str, scene_arguments), "--warehouse", str(warehouse.folder)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, start_new_session=True)


def copy_of(tables, folder):
    return Tables(shutil.copytree(tables.folder, folder))


def part_count(tables):
    return len(load_manifest(tables.warehouse.lake).parts["entries"])


@pytest.fixture(scope="module")
def scenes(tmp_path_factory):
    @functools.cache
    def scene(kind):
        folder = tmp_path_factory.mktemp(kind)
        source, before = write(folder / "results", energy_run("run")), Tables(folder / "before")
        for day in range(1, 8 if kind == "compaction" else 3):
            ingest(
                before.warehouse.lake,
                [str(write(source, {f"logs/{day}.yml": llama_log(f"2026_03_0{day}-10_00_00.1")}))],
            )
        old = before.refresh().everything()
        if kind == "forget":
            before.warehouse.database.unlink()  # or it would go on to the tables, as the build does
            arguments = ["forget", source / "logs"]
        else:
            write(source, energy_run("run", 0.009) | {"logs/new.yml": llama_log("2026_04_01-10_00_00.1")})
            arguments = ["build" if kind == "build" else "ingest", source]
        after = copy_of(before, folder / "after")
        started = time.monotonic()
        printed, _ = start(arguments, after).communicate()
        seconds = time.monotonic() - started
        assert (part_count(after) < part_count(before)) == (kind in ("compaction", "forget"))
        lakes = lake_rows(before.folder), lake_rows(after.folder)
        new = after.everything() if kind == "build" else after.refresh().everything()
        assert new != old
        if kind != "forget":
            assert new == Tables(folder / "clean").build(source).everything()
        return Scene(before, arguments, lakes, (old, new), int(printed.rpartition("changes: ")[2]), seconds)

    return scene


def check_recovery(scene, kind, tables):
    if kind != "forget":
        assert tables.everything() in scene.answers
    now = lake_rows(tables.folder)
    assert now in scene.lakes
    if kind == "forget" and now == scene.lakes[1]:
        ingest(tables.warehouse.lake)
    else:
        cli(*scene.arguments, "--warehouse", tables.folder)
    assert lake_rows(tables.folder) == scene.lakes[1]
    if kind == "build":
        assert tables.everything() == scene.answers[1]
    lake = tables.warehouse.lake
    listed = {lake / name / part.name for name, parts in load_manifest(lake).parts.items() for part in parts}
    assert {path for path in lake.rglob("*") if path.is_file()} == listed | {lake / "manifest.json"}
    assert not (tables.warehouse.work / "next").exists()


@pytest.mark.parametrize(("seed", "kind"), [(seed, KINDS[seed % len(KINDS)]) for seed in range(POINTS)])
def test_a_kill_loses_nothing(scenes, tmp_path, seed, kind):
    scene, chance = scenes(kind), random.Random(seed)
    tables = copy_of(scene.before, tmp_path / "warehouse")
    # Counting Python's changes to files reaches every step. The clock reaches into DuckDB too.
    if chance.random() < 0.35:
        process = start(scene.arguments, tables)
        time.sleep(chance.uniform(0.3, 0.95) * scene.seconds)
        process.kill()
        process.communicate()
    else:
        process = start(scene.arguments, tables, change=chance.randint(1, scene.changes))
        process.communicate()
        assert process.returncode == -signal.SIGKILL
    check_recovery(scene, kind, tables)


def test_ctrl_c_in_an_ingest_gives_a_plain_message(scenes, tmp_path):
    scene = scenes("ingest")
    tables = copy_of(scene.before, tmp_path / "warehouse")
    process = start(scene.arguments, tables, "SIGINT", scene.changes // 2)
    _, errors = process.communicate(timeout=300)
    assert (process.returncode, errors.splitlines()[-1][:12]) == (1, "Interrupted.")
    assert "Traceback" not in errors
    check_recovery(scene, "ingest", tables)


@pytest.mark.parametrize("sign", ["next/benchhouse.duckdb", "project/logs"], ids=["our models", "the user's"])
def test_ctrl_c_in_a_build_leaves_the_old_tables(scenes, tmp_path, sign):
    scene = scenes("build")
    tables = copy_of(scene.before, tmp_path / "warehouse")
    write(tables.folder, {"models/one.sql": "select 1 as one"})
    process = start(scene.arguments, tables)
    while not (tables.warehouse.work / sign).exists() and process.poll() is None:
        time.sleep(0.05)
    time.sleep(0.3)
    os.killpg(process.pid, signal.SIGINT)
    _, errors = process.communicate(timeout=300)
    assert (process.returncode, errors.splitlines()[-1][:12]) == (1, "Interrupted.")
    assert "Traceback" not in errors
    assert tables.everything() == scene.answers[0]
    assert not (tables.warehouse.work / "next").exists()
