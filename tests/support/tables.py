"""A warehouse for tests, built in this process by the runner that `benchhouse build` uses."""

from pathlib import Path

from benchhouse.building.refresh import refresh_tables
from benchhouse.warehouse.database import open_database
from benchhouse.warehouse.folder import Warehouse
from benchhouse_ingest.ingest import ingest


class Tables:
    """A warehouse that commands can read too: give them `--warehouse tables.folder`."""

    def __init__(self, folder):
        self.warehouse = Warehouse(Path(folder))
        self.folder = self.warehouse.folder

    def build(self, *sources, **labels):
        self.ingested = ingest(self.warehouse.lake, [str(source) for source in sources], labels)
        return self.refresh()

    def refresh(self, may_set_aside=False):
        with self.warehouse.locked():
            self.refreshed = refresh_tables(self.warehouse)
        assert may_set_aside or not self.refreshed.set_aside, self.refreshed.set_aside
        return self

    def rows(self, query, *parameters):
        with open_database(self.warehouse) as db:
            result = db.execute(query, parameters)
            names = [column[0] for column in result.description]
            return [dict(zip(names, row, strict=True)) for row in result.fetchall()]

    def row(self, query, *parameters):
        (only,) = self.rows(query, *parameters)
        return only

    def column(self, query, *parameters):
        return [next(iter(row.values())) for row in self.rows(query, *parameters)]

    def value(self, query, *parameters):
        (only,) = self.column(query, *parameters)
        return only

    def everything(self, schemas=("main",)):
        """Every table as text, to compare two warehouses. Sums may differ in their last digits."""

        def text(row):
            return str([f"{value:.10g}" if isinstance(value, float) else value for value in row])

        with open_database(self.warehouse) as db:
            names = db.execute("select schema_name, table_name from duckdb_tables() where schema_name in ?", [schemas])
            return {
                name: sorted(map(text, db.execute(f"from {schema}.{name}").fetchall()))
                for schema, name in names.fetchall()
            }
