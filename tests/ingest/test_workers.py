"""A pool of processes and a Dask cluster give the lake that one process gives."""

import json
import os
import subprocess
import sys
import time

import pytest

from benchhouse_ingest.ingest import ingest
from benchhouse_ingest.outcome import Workers
from benchhouse_ingest.sources import listing
from support import COMMAND, cli, lake_rows, write
from support.results import energy_run, llama_log


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    logs = {f"logs/{n // 100}/{n}.yml": llama_log(f"2026_03_02-10_00_00.{n:09}") for n in range(4000)}
    return write(tmp_path_factory.mktemp("many"), logs | energy_run("run") | {"cut.yml": llama_log()[:90]})


@pytest.fixture(scope="module")
def one_process(source, tmp_path_factory):
    warehouse = tmp_path_factory.mktemp("one")
    cli("ingest", source, "--jobs", "1", "-w", warehouse)
    rows = lake_rows(warehouse)
    assert len(rows["runs"]) == 4001
    return rows


def test_a_pool_gives_the_same_lake(source, one_process, tmp_path):
    cli("ingest", source, "--jobs", "2", "-w", tmp_path)
    assert lake_rows(tmp_path) == one_process


@pytest.mark.parametrize("surprise", ["a mapping", "an overlap"])
def test_what_workers_read_during_the_listing_is_dropped_if_it_proves_wrong(source, tmp_path, surprise):
    first = write(source.parent / f"a-{tmp_path.name}", {"t.csv": "model,speed\nm,10\n"})
    if surprise == "a mapping":
        write(first, {"benchhouse.yml": "tables: [{files: t.csv, columns: {model: model, tokens_per_s: speed}}]"})
    sources = [str(first), str(source), *([str(source / "logs" / "0")] if surprise == "an overlap" else [])]
    for jobs in (1, 2):
        ingest(tmp_path / str(jobs) / "lake", sources, workers=Workers(jobs))
    rows = lake_rows(tmp_path / "2")
    assert len(rows["runs"]) == 4001 + (surprise == "a mapping")
    assert rows == lake_rows(tmp_path / "1")


def test_a_listing_that_moves_to_disk_gives_the_same_lake(source, one_process, tmp_path, monkeypatch):
    monkeypatch.setattr(listing, "_BYTES_IN_MEMORY", 1000)
    monkeypatch.setattr(listing, "_CHUNK_FILES", 150)
    ingest(tmp_path / "lake", [str(source)], workers=Workers(jobs=1))
    assert lake_rows(tmp_path) == one_process


def test_a_script_with_no_main_guard_is_not_run_again_by_the_pool(source, tmp_path):
    script = "from pathlib import Path\nfrom benchhouse_ingest.ingest import ingest\nprint('started', flush=True)\n"
    write(tmp_path, {"script.py": script + f"ingest(Path('lake'), [{str(source)!r}])"})
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout == "started\n"


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler and two worker processes, all on loopback."""
    distributed = pytest.importorskip("distributed")
    address_file = tmp_path / "scheduler.json"
    common = ["--host", "127.0.0.1", "--scheduler-file", str(address_file), "--no-dashboard"]
    common += ["--dashboard-address", "127.0.0.1:0"]

    def start(role, *options):
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *common, *options]
        return subprocess.Popen(
            command, stderr=subprocess.DEVNULL, cwd=tmp_path, env=os.environ | {"TMPDIR": str(tmp_path)}
        )

    processes = [
        start("scheduler", "--port", "0"),
        *(start("worker", "--no-nanny", "--nthreads", "1") for _ in range(2)),
    ]
    try:
        with distributed.Client(scheduler_file=str(address_file), timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            yield client, json.loads(address_file.read_text())["address"], processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_same_lake_also_when_a_worker_is_killed(source, one_process, cluster, tmp_path):
    client, address, workers = cluster
    cli("ingest", source, "--scheduler", address, "-w", tmp_path / "whole")
    assert lake_rows(tmp_path / "whole") == one_process

    victim = next(name for name, pid in client.run(os.getpid).items() if pid == workers[0].pid)
    command = [*COMMAND, "ingest", str(source), "--scheduler", address, "-w", str(tmp_path / "killed")]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while not client.processing()[victim]:
            assert process.poll() is None, "the worker should get a batch"
            time.sleep(0.005)
        workers[0].kill()
        assert process.wait(timeout=300) == 0
    assert lake_rows(tmp_path / "killed") == one_process
