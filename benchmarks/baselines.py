"""The throwaway scripts that benchhouse is timed against: `python baselines.py NAME ARGUMENTS`."""

import os
import sys


def yaml_loop(root: str) -> None:
    from pathlib import Path

    import pandas as pd
    import yaml

    pd.DataFrame([yaml.load(path.read_text(), yaml.SafeLoader) for path in Path(root).rglob("*.yml")])


def json_loop(root: str, output: str) -> None:
    import json

    import pyarrow as pa
    import pyarrow.parquet as pq

    rows = []
    for folder, _, names in os.walk(root):
        if "benchmark_report.json" in names:
            with open(f"{folder}/benchmark_report.json") as report, open(f"{folder}/experiment_config.json") as config:
                rows.append({"model": json.load(config)["backend"]["model"], "folder": folder, **json.load(report)})
    pq.write_table(pa.Table.from_pylist(rows), output)


def stat_walk(root: str) -> None:
    for folder, _, names in os.walk(root):
        for name in names:
            os.stat(os.path.join(folder, name))


def bare_query(database: str, sql: str) -> None:
    import duckdb

    for row in duckdb.connect(database, read_only=True).execute(sql).fetchall():
        print(row)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
