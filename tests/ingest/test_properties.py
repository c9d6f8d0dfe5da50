"""Seeded properties over every example file."""

import os
import random
import re
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchhouse_ingest.ingest import ingest
from benchhouse_ingest.reading.batches import PendingFile
from benchhouse_ingest.reading.rows import read_batch
from benchhouse_ingest.sources.bundles import bundle_name
from support import ROOT
from support.tables import Tables

EXAMPLES = ROOT / "examples"
FILES = sorted(path for path in EXAMPLES.rglob("*") if path.is_file() and path.name != "README.md")
SEEDS = range(int(os.environ.get("SOAK_POINTS", "20")) // 10)
ODD_NUMBERS = [
    b"0",
    b"-1",
    b"NaN",
    b"Infinity",
    b"1e308",
    b"-1e308",
    b"1e-320",
    b"9223372036854775807",
    b"null",
    b"1.5",
]
NUMBER = re.compile(rb"(?<![\w.-])\d+(?:\.\d+)?(?:e-?\d+)?(?![\w.-])")


@given(st.sampled_from(FILES), st.floats(0, 1), st.integers(0, 200), st.binary(max_size=40))
def test_no_bytes_crash_a_reader(tmp_path_factory, example, where, removed, inserted):
    data = example.read_bytes()
    start = int(where * len(data))
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(data[:start] + inserted + data[start + removed :])
    name = example.name
    listed = PendingFile(str(example.parent), bundle_name(name), name, bytes(path), len(data), "0", None, None)
    (seen,) = read_batch([listed], 1)["files"].to_pylist()
    assert seen["status"] == "read" or seen["message"]


def damaged(data, chance):
    lines = data.splitlines(keepends=True)
    how = chance.choice(["numbers", "numbers", "numbers", "cut", "repeat", "drop"])
    if how == "numbers":
        share = chance.choice([0.02, 0.1, 0.5])
        odd = chance.sample(ODD_NUMBERS, 2)
        return NUMBER.sub(lambda match: chance.choice(odd) if chance.random() < share else match[0], data)
    if how == "cut":
        return data[: chance.randrange(len(data))]
    line = chance.randrange(len(lines))
    return b"".join(lines[:line] + lines[line : line + 1] * (2 if how == "repeat" else 0) + lines[line + 1 :])


@pytest.mark.parametrize("seed", SEEDS)
def test_odd_data_never_fails_a_build_or_reaches_a_table_as_nan(tables, tmp_path, seed):
    chance = random.Random(seed)
    for copy in range(6):
        for example in FILES:
            path = tmp_path / str(copy) / example.relative_to(EXAMPLES)
            path.parent.mkdir(parents=True, exist_ok=True)
            data = example.read_bytes()
            path.write_bytes(damaged(data, chance) if data and path.name != "benchhouse.yml" else data)
    tables.build(tmp_path)
    assert tables.value("select count(*) from dim_runs") > 50
    doubles = tables.rows("from duckdb_columns() where schema_name = 'main' and not internal and data_type = 'DOUBLE'")
    checks = [
        f"select '{table}.{column}' from {table} where not isfinite({table}.{column})"
        for table, column in ((row["table_name"], row["column_name"]) for row in doubles)
    ]
    assert set(tables.column(" union all ".join(checks))) == set()


@pytest.mark.parametrize("seed", SEEDS)
def test_any_order_or_split_of_ingests_gives_the_same_tables(tables, tmp_path, seed):
    chance = random.Random(seed)
    source = shutil.copytree(EXAMPLES, tmp_path / "examples")
    parts = chance.sample(sorted(source.rglob("*")), 30)
    while parts:
        count = chance.randint(1, 6)
        ingest(tables.warehouse.lake, [str(part) for part in parts[:count]])
        del parts[:count]
    assert tables.build(source).everything() == Tables(tmp_path / "at once").build(source).everything()


@pytest.mark.parametrize("seed", SEEDS)
def test_files_that_arrive_in_any_order_give_the_same_tables(tables, tmp_path, seed):
    chance = random.Random(seed)
    source, waiting = tmp_path / "examples", chance.sample(FILES, len(FILES))
    while waiting:
        for example in waiting[: len(FILES) // 9]:
            path = source / example.relative_to(EXAMPLES)
            path.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(example, path)
        del waiting[: len(FILES) // 9]
        ingest(tables.warehouse.lake, [str(source)])
    assert tables.refresh().everything() == Tables(tmp_path / "at once").build(source).everything()
    assert max(len(list(folder.glob("*.parquet"))) for folder in tables.warehouse.lake.iterdir() if folder.is_dir()) < 8
