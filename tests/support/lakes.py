"""A lake without tables, for tests that take many steps, and the small files that they edit."""

import shutil

import duckdb

from benchhouse_ingest.ingest import ingest
from benchhouse_ingest.lake.manifest import load_manifest
from benchhouse_ingest.lake.schema import all_datasets
from benchhouse_ingest.lake.views import create_view
from benchhouse_ingest.updating.forget import forget
from support import ROOT

CASES = ROOT / "tests" / "cases" / "setups"


def case(name, folder):
    return shutil.copytree(CASES / name / "in", folder / "in")


def bandwidth(*speeds):
    return "Fictional C1\nSequential 256-bit reads\n" + "".join(
        f"{4096 << step}, {speed}\n" for step, speed in enumerate(speeds)
    )


def bench_table(*rates, model="tiny 1B Q8_0"):
    """A Markdown table of llama-bench, with a test for each rate."""
    rows = [
        f"| {model} | 1.00 GiB | 1.00 B | CPU | tg{16 << n} | {rate:.2f} ± 0.05 |\n" for n, rate in enumerate(rates)
    ]
    return "| model | size | params | backend | test | t/s |\n| --- | --- | --- | --- | --- | --- |\n" + "".join(rows)


def mapping(date_format="%Y-%m-%d", files="*.tab"):
    columns = "{started_at: day, model: model, tokens_per_s: speed}"
    return f'tables: [{{files: "{files}", columns: {columns}, date_format: "{date_format}"}}]\n'


def speeds(*rows):
    return "day,model,speed\n" + "".join(f"{row}\n" for row in rows)


class Lake:
    def __init__(self, tables, root):
        self.path, self.root = tables.warehouse.lake, root

    def read(self, *sources, restore=False):
        self.ingested = ingest(self.path, [str(source) for source in sources or [self.root]], restore=restore)
        return self

    def forget(self, target):
        forget(self.path, str(target))

    def rows(self, query):
        with duckdb.connect() as db:
            parts = load_manifest(self.path).parts
            for name, row in all_datasets().items():
                if name in query:
                    create_view(db, "main", row, [self.path / name / part.name for part in parts.get(name, [])])
            return sorted(db.sql(query).fetchall())

    def runs(self):
        """The files of each run id."""
        rows = self.rows(
            "select record_id, list(file order by file) from entries semi join runs using (entry_id) group by all"
        )
        return {run_id: [file.removeprefix(f"{self.root}/") for file in files] for run_id, files in rows}

    def files(self):
        return sorted(file for files in self.runs().values() for file in files)
