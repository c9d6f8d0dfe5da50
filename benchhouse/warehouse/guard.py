"""Keeps what a command writes away from what a warehouse stores."""

import os
from pathlib import Path

from benchhouse.warehouse.folder import Warehouse, log_of
from benchhouse_ingest.errors import UsageError


def refuse_if_stored(path: Path, what: str, warehouse: Warehouse) -> None:
    """`path` may not be the database or lie in the lake, of `warehouse` or of another that the path leads through."""
    spellings = {Path(os.path.abspath(path)), Path(os.path.realpath(path))}
    places = {place for spelling in spellings for place in (spelling, *spelling.parents)}
    others = [Warehouse(place) for place in places]
    stored = [file for own in (warehouse, *others) for file in (own.database, log_of(own.database))]
    stored += [warehouse.lake, *(other.lake for other in others if os.path.exists(other.lake / "manifest.json"))]
    if not set(map(_identity, places)).isdisjoint(map(_identity, stored)):
        raise UsageError(f"{what} names the warehouse's own database, or a file of its lake")


def _identity(path: Path) -> tuple[int, int] | str:
    """Names differ for hard links, and where the file system ignores case."""
    if not os.path.exists(path):
        return os.path.realpath(path)
    status = path.stat()
    return status.st_dev, status.st_ino
