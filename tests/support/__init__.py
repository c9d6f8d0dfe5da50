"""What tests share: a quick way to build tables from files, and a way to run the real command line."""

import csv
import os
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

from benchhouse_ingest.lake.manifest import load_manifest

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
SAMPLES = SHARED / "samples"
needs_samples = pytest.mark.skipif(not SAMPLES.is_dir(), reason="the public sample files are not beside the checkout")
COMMAND = [sys.executable, "-m", "benchhouse"]
SABOTAGE = [sys.executable, "-P", str(ROOT / "tests" / "support" / "sabotage.py")]


def write(root, files):
    """Write {relative path: text or bytes} below `root`, and return `root`."""
    for name, content in files.items():
        path = Path(root) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        earlier = path.stat().st_mtime_ns if path.exists() else None
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        if earlier is not None and path.stat().st_mtime_ns <= earlier:  # the file system's clock is coarse
            os.utime(path, ns=(earlier + 1, earlier + 1))
    return root


def cli(*arguments, status=0, env=None, cwd=None):
    """Run benchhouse in a process of its own, and check its exit status. No mistake may end in a traceback."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("BENCHHOUSE_")}
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        capture_output=True,
        text=True,
        stdin=subprocess.DEVNULL,
        env=environment | (env or {}),
        cwd=cwd,
        timeout=900,
    )
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback (most recent call last)" not in done.stderr, done.stderr
    return done


def lake_rows(warehouse):
    lake = warehouse / "lake"
    return {
        name: sorted(map(repr, duckdb.read_parquet([str(lake / name / part.name) for part in parts]).fetchall()))
        for name, parts in load_manifest(lake).parts.items()
    }


def expected(name):
    """The rows of a file of right answers. Numbers are floats, and a blank is None."""

    def value(text):
        try:
            return float(text)
        except ValueError:
            return text or None

    with (SHARED / "expected" / name).open(newline="") as stream:
        return [{column: value(text) for column, text in row.items()} for row in csv.DictReader(stream)]
