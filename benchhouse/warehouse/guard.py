"""Keeps what a command writes away from what a warehouse stores."""

import os
from pathlib import Path

from benchhouse.warehouse.folder import Warehouse, log_of


def is_stored(path: Path, warehouse: Warehouse) -> bool:
    """Whether `path` is the database or lies in the lake, of `warehouse` or of another that the path leads through."""
    spellings = {Path(os.path.abspath(path)), Path(os.path.realpath(path))}
    places = {place for spelling in spellings for place in (spelling, *spelling.parents)}
    others = [Warehouse(place) for place in places]
    stored = [file for own in (warehouse, *others) for file in (own.database, log_of(own.database))]
    stored += [warehouse.lake, *(other.lake for other in others if os.path.exists(other.lake / "manifest.json"))]
    return not set(map(_identity, places)).isdisjoint(map(_identity, stored))


def _identity(path: Path) -> tuple[int, int] | str:
    """Names differ for hard links, and where the file system ignores case."""
    if not os.path.exists(path):
        return os.path.realpath(path)
    status = path.stat()
    return status.st_dev, status.st_ino
