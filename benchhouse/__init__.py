"""The warehouse for machine-learning benchmark results. `build` and `connect` are the whole public API.

Imports wait until a function is called, so that commands start quickly.
"""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from benchhouse.warehouse.folder import Warehouse

if TYPE_CHECKING:
    import duckdb

__all__ = ["build", "connect"]

StrPath = str | os.PathLike[str]


def build(
    *sources: StrPath | Iterable[StrPath],
    warehouse: StrPath | None = None,
    labels: Mapping[str, str | int | float] | None = None,
    strict: bool = False,
) -> Path:
    """Read what is new in `sources` (by default, those given before), refresh the tables, and return the database.

    Rejected files and runs that are set aside give a warning or, with `strict`, an exception. If a model of your own
    fails, our tables are refreshed before the exception. Any other failure leaves the last good tables in place.
    """
    import warnings

    from benchhouse.building.build import run_build

    given = [path for source in sources for path in ([source] if isinstance(source, str | os.PathLike) else source)]
    place = Warehouse.at(warehouse)
    texts = {key: str(value) for key, value in (labels or {}).items()}
    built = run_build(place, [os.fspath(path) for path in given], texts, strict=strict)
    for line in built.warnings():
        warnings.warn(line, stacklevel=2)
    return place.database


def connect(warehouse: StrPath | None = None, *, read_only: bool = True) -> "duckdb.DuckDBPyConnection":
    """A DuckDB connection to the tables as they are now. A read-only one never blocks a build."""
    from benchhouse.warehouse.database import open_database

    return open_database(Warehouse.at(warehouse), read_only=read_only)
