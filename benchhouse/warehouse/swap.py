"""Builds happen in a copy of the database, which then takes its place."""

import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from benchhouse.warehouse.folder import Warehouse, log_of
from benchhouse_ingest.errors import BenchhouseError
from benchhouse_ingest.lake.manifest import flush_to_disk


def draft_folder(warehouse: Warehouse) -> Path:
    return warehouse.work / "next"


class Draft:
    def __init__(self, warehouse: Warehouse) -> None:
        self._warehouse = warehouse
        self.path = draft_folder(warehouse) / warehouse.database.name

    def publish(self) -> None:
        _fold_in_log(self.path, self._warehouse)
        flush_to_disk(self.path)
        self.path.replace(self._warehouse.database)
        flush_to_disk(self._warehouse.folder)


@contextmanager
def draft_database(warehouse: Warehouse) -> Iterator[Draft]:
    """Writers are kept out until the block ends, as what they wrote meanwhile would be lost. Readers are not."""
    draft = Draft(warehouse)
    shutil.rmtree(draft.path.parent, ignore_errors=True)
    draft.path.parent.mkdir(parents=True)
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, draft.path.parent, ignore_errors=True)
        if warehouse.database.exists():
            _fold_in_log(warehouse.database, warehouse)
            # Closing any other descriptor of the file would drop the lock, so the copy is made from this one.
            current = stack.enter_context(warehouse.database.open("rb"))
            _keep_writers_out(current, warehouse)
            with draft.path.open("wb") as copy:
                shutil.copyfileobj(current, copy, 2**20)
            os.chmod(draft.path, os.fstat(current.fileno()).st_mode)
        else:
            log_of(warehouse.database).unlink(missing_ok=True)
        yield draft


def _keep_writers_out(current: BinaryIO, warehouse: Warehouse) -> None:
    try:
        fcntl.lockf(current, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        _open_and_close(warehouse.database, warehouse)  # DuckDB's error names the process
        raise BenchhouseError(f"{warehouse.database} was open for writing. Try again") from None


def _fold_in_log(database: Path, warehouse: Warehouse) -> None:
    """A log left by a killed writer holds committed changes, and would make the next file unopenable."""
    if log_of(database).exists():
        _open_and_close(database, warehouse)


def _open_and_close(database: Path, warehouse: Warehouse) -> None:
    import duckdb

    from benchhouse.warehouse.database import explain_open_error
    from benchhouse_ingest.sql import sql_text

    try:
        with duckdb.connect() as db:
            db.execute(f"attach {sql_text(database)} as opened; checkpoint opened")
    except duckdb.Error as error:
        raise explain_open_error(warehouse, error) from error
