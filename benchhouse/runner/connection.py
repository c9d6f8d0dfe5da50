"""Opens a database for a build, with the settings that profiles.yml gives dbt."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from benchhouse_ingest.errors import UsageError
from benchhouse_ingest.sql import sql_text

_MEMORY_VARIABLE = "BENCHHOUSE_MEMORY_LIMIT"


@contextmanager
def connected(database: Path | None, spill_in: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    """With no `database`, the tables are kept in memory. A file is whole only if the block ends without an error."""
    settings = {
        "storage_compatibility_version": "v1.4.0",
        "default_block_size": "32768",
        "autoinstall_known_extensions": "false",
        "temp_directory": f"{spill_in}/spill",
    }
    with duckdb.connect(config={**settings}) as db:
        limit = os.environ.get(_MEMORY_VARIABLE, "2500MB")
        try:
            db.execute(f"set memory_limit = {sql_text(limit)}")
        except duckdb.Error:
            raise UsageError(f"{_MEMORY_VARIABLE} is a size such as 16GB, not {limit!r}") from None
        # A draft that fails is thrown away, so it needs no log, and is written once at the end.
        db.execute("set enable_progress_bar = false; set checkpoint_threshold = '1TB'")
        options = "(recovery_mode 'no_wal_writes')" if database else ""
        db.execute(f"attach {sql_text(database or ':memory:')} as benchhouse {options}")
        db.execute("use benchhouse; detach memory; create schema if not exists internal")
        yield db
        db.execute("checkpoint benchhouse")
