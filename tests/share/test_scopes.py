import json
import os
import re
import signal
import subprocess
import sys
import uuid
from datetime import UTC, datetime

import cpuinfo
import pytest

from support import COMMAND, ROOT, write
from support.results import energy_run

CPU = "Fictional C1"
INDEX, MACHINES = "experiments/index.json", "experiments/machine_index.json"


def git(*arguments):
    command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.org", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    folder = write(tmp_path / "project", {"kernel.py": "fast = False\n"})
    write(tmp_path, {"gitconfig": "", "bin/nvidia-smi": "#!/bin/sh\necho 'Fictional G1, 550.1, 24564, 0'\n"})
    (tmp_path / "bin/nvidia-smi").chmod(0o755)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setattr(cpuinfo, "get_cpu_info", lambda: {"brand_raw": CPU, "flags": ["avx"]})
    git("init")
    git("add", ".")
    git("commit", "-m", "Start")
    return folder


@pytest.fixture
def new(run, checkout):
    return lambda *flags: run("scope", "new", *flags).out.removesuffix("\n")


def load(path):
    with open(path) as stream:
        return json.load(stream)


def test_the_record_and_folders_are_the_scripts(new, checkout):
    config = (checkout / ".git/config").read_bytes()
    first, second = new(), new("-s", "7x9", "-d", "bfloat16", "-t", 'né "2"')
    scopes, commit = load(INDEX), git("rev-parse", "HEAD")
    assert list(scopes) == [first, second]
    assert str(uuid.UUID(first)) == first
    created = datetime.strptime(scopes[first].pop("creation_time"), "%d/%m/%Y %H:%M:%S-UTC").replace(tzinfo=UTC)
    assert created <= datetime.now(UTC)
    assert scopes[first] == {"data_size": "64-64-256", "dtype": "float64", "commit_hash": commit, "tag": commit}
    assert [scopes[second][key] for key in ("data_size", "dtype", "tag")] == ["7x9", "bfloat16", 'né "2"']
    assert (checkout / INDEX).read_text() == json.dumps(load(INDEX), indent=4)
    assert all((checkout / "experiments" / folder / first).is_dir() for folder in ("modules_1", "results_1"))
    assert (checkout / ".git/config").read_bytes() == config
    assert (checkout.parent / "gitconfig").read_text() == ""


def test_machines_are_found_or_appended(new, checkout):
    other = {"CPU": {"name": "Another", "note": "kept"}, "GPU": []}
    write(checkout, {MACHINES: json.dumps([other])})
    made = [new("-c"), new("-c"), new("-c", "-g"), new("-g"), new("-c")]
    assert [load(INDEX)[scope]["machine"] for scope in made] == [1, 1, 2, 2, 1]
    first, second, third = load(MACHINES)
    assert first == other
    assert (second["CPU"]["name"], second["GPU"]) == (CPU, [])
    assert third["GPU"] == [{"name": "Fictional G1", "driver": "550.1", "memory": 24564.0, "id": 0}]


def test_without_gpus_or_git_there_is_a_warning(run, checkout, monkeypatch):
    monkeypatch.setenv("PATH", "")
    done = run("scope", "new", "-g")
    assert "no GPU" in done.err
    assert "no commit" in done.err
    assert load(INDEX)[done.out.strip()].items() >= {"machine": 0, "commit_hash": None}.items()


def test_uncommitted_changes_are_noted_but_not_our_own(new, run, checkout):
    new("-c")
    git("add", ".")
    git("commit", "-m", "Add a scope")
    new("-g")
    clean = new()
    write(checkout, {"kernel.py": "fast = True\n"})
    done = run("scope", "new")
    assert "uncommitted changes in 1 file, such as kernel.py" in done.err
    assert [load(INDEX)[scope].get("uncommitted_changes") for scope in (clean, done.out.strip())] == [None, True]


@pytest.mark.parametrize("content", ['{"a": {"dtype": "floa', "[]", '{"a": 1}', b"\xff\x00\xfe"])
def test_a_broken_index_is_left_as_it_is(run, checkout, content):
    before = (write(checkout, {INDEX: content}) / INDEX).read_bytes()
    assert "left as it is" in run("scope", "new", "-c", status=1).err
    assert [path.read_bytes() for path in (checkout / "experiments").iterdir()] == [before]


def test_an_index_saved_by_an_editor_or_linked_stays_whole(new, checkout):
    write(checkout, {"kept/real.json": '\ufeff{\r\n"old": {"tag": "é"}\r\n}\r\n'})
    (checkout / "kept/real.json").chmod(0o664)
    (checkout / "link.json").symlink_to("kept/real.json")
    scope = new("-f", "link.json")
    assert list(load("kept/real.json")) == ["old", scope]
    assert (checkout / "kept/real.json").stat().st_mode & 0o777 == 0o664


def test_twenty_at_once_lose_nothing(checkout):
    code = f"import cpuinfo, benchhouse.cli.app as c; cpuinfo.get_cpu_info = lambda: {{'brand_raw': {CPU!r}}}; c.main()"
    command = [sys.executable, "-c", code, "scope", "new", "-c"]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(20)]
    printed = {process.communicate()[0].strip() for process in processes}
    assert len(printed) == 20
    assert set(load(INDEX)) == printed
    assert len(load(MACHINES)) == 1


@pytest.mark.parametrize("step", ["shutil.copymode", "os.replace"])
def test_a_run_killed_while_writing_loses_and_blocks_nothing(new, step):
    first = new()
    code = f"import os, shutil, benchhouse.cli.app as c; {step} = lambda *_: os.kill(os.getpid(), 9); c.main()"
    assert subprocess.run([sys.executable, "-c", code, "scope", "new"]).returncode == -signal.SIGKILL
    assert list(load(INDEX)) == [first]
    second = subprocess.check_output([*COMMAND, "scope", "new"], text=True).strip()
    assert list(load(INDEX)) == [first, second]
    assert not os.path.exists("experiments/.index.json.tmp")


def test_results_of_any_format_get_their_scope_and_are_listed(new, run, checkout, tables):
    filed, labelled = new("-g"), new("-c", "-f", "elsewhere/scopes.json")
    write(checkout, energy_run(f"experiments/results_1/{filed}/bert") | energy_run("other", gpu_kwh=0.5))
    tables.build(checkout / "other", scope=labelled).build(checkout / "experiments", checkout / "elsewhere")
    assert tables.rows(
        "select scope_id, commit_hash, cpu_name from dim_runs join dim_machines using (machine_id) order by source_name"
    ) == [{"scope_id": scope, "commit_hash": git("rev-parse", "HEAD"), "cpu_name": CPU} for scope in (filed, labelled)]

    unbuilt = new("-c")
    listed = json.loads(run("scope", "list", "-w", tables.folder, "--format", "json").out)
    assert {scope["scope_id"]: scope["runs"] for scope in listed} == {filed: 1, labelled: 1, unbuilt: None}
    assert all(CPU in scope["machine"] and scope["created_at"] for scope in listed)
    assert unbuilt in run("scope", "list").out


def test_the_documented_speed_up_recipe(tables, tmp_path):
    recipe = re.search(r"```sql\n(.*?)```", (ROOT / "docs/scopes.md").read_text(), re.S)[1]
    one, two = (str(uuid.UUID(int=number)) for number in (1, 2))
    header = "attr,env,threads,d1t1,d1t2,d1t3,d1t4,d2t1,d2t2,d2t3,d2t4\n"
    rows = """\
fft,default,0,90,7,8,30,12,12,12,12
fft,jax_cpu,0,50,1,2,9,1,2,4,5
fft,default,4,90,4,4,4,4,4,4,4
fft,jax_cpu,4,50,8,8,8,1,1,1,1
fft,tvm_cpu_1,4,-1,-1,-1,-1,-1,-1,-1,-1
"""
    files = {f"results_1/{one}/Run01.csv": header + rows}
    files[f"results_1/{two}/Run01.csv"] = header + "fft,jax_cpu,0,50,1,1,1,1,1,1,1\n"
    found = {
        (row["scope_id"], row["input"], row["threads"], row["implementation"]): (row["median_s"], row["speedup"])
        for row in tables.build(write(tmp_path, files)).rows(recipe)
    }
    assert len(found) == 12
    assert found[one, 1, None, "default"] == (8, 1)
    assert found[one, 1, None, "jax_cpu"] == (2, 4)
    assert found[one, 2, None, "jax_cpu"] == (3, 4)
    assert found[one, 1, 4, "jax_cpu"] == (8, 0.5)
    assert found[one, 1, 4, "tvm_cpu_1"] == (None, None)
    assert found[two, 1, None, "jax_cpu"] == (1, None)
