"""Reads an export as its users do."""

import json
import os
import subprocess
import sys

_LOAD = """
import json, sys, datasets
folder, *configs = sys.argv[1:]
loaded = {config: datasets.load_dataset(folder, config or None)["train"].to_list() for config in configs}
print(json.dumps(loaded, default=str))
"""


def load_datasets(folder, configs, scratch):
    """The rows of each config; the empty name is the default one. It runs offline, in a process of its own."""
    offline = {"HF_HOME": str(scratch), "HF_HUB_OFFLINE": "1", "HF_ENDPOINT": "http://127.0.0.1:0"}
    command = [sys.executable, "-c", _LOAD, str(folder), *configs]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | offline)
    assert done.returncode == 0, done.stderr[-3000:]
    return json.loads(done.stdout)


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
