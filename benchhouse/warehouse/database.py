"""Opens the warehouse's database for queries."""

import re

import duckdb

from benchhouse.warehouse.folder import Warehouse
from benchhouse_ingest.errors import BenchhouseError
from benchhouse_ingest.sql import sql_text


def open_database(warehouse: Warehouse, *, read_only: bool = True) -> duckdb.DuckDBPyConnection:
    if not warehouse.database.exists():
        warehouse.require_lake()
        raise BenchhouseError(f"{warehouse.folder} has no tables yet. Make them with `benchhouse build`")
    # duckdb.connect(path) would return the file that a build has replaced, while any connection to it lives.
    db = duckdb.connect(config={"autoinstall_known_extensions": False})
    try:
        db.execute(
            f"attach {sql_text(warehouse.database)} as benchhouse {'(read_only)' if read_only else ''}; use benchhouse"
        )
        db.execute("detach memory")  # or cursors, which pandas makes, would look for tables there
    except duckdb.Error as error:
        raise explain_open_error(warehouse, error) from error
    return db


def explain_open_error(warehouse: Warehouse, error: duckdb.Error) -> BenchhouseError:
    if holder := re.search(r"Conflicting lock is held in (.*?\(PID \d+\))", str(error)):
        return BenchhouseError(
            f"{warehouse.database} is open for writing in {holder[1]}. Close it there, or open it read-only"
        )
    return BenchhouseError(
        f"{warehouse.database} cannot be opened ({error}). If it is damaged, move it away and run `benchhouse build`"
    )
