"""What `export` and `report` both take: a place to write to, and the flag for errors."""

import os
from pathlib import Path
from typing import Annotated

import typer

from benchhouse.warehouse.folder import Warehouse
from benchhouse_ingest.errors import UsageError

KeepErrorTextOption = Annotated[
    bool,
    typer.Option("--keep-error-text", help="Keep the text of errors, masked. A secret in it may still get through."),
]


def destination_path(given: str | Path, what: str, warehouse: Warehouse) -> Path:
    """With `~` written out. `what` names the option in a message."""
    path = Path(os.path.expanduser(given))
    if str(given).startswith("~") and path == Path(given):
        raise UsageError(f"{what} starts with {path.parts[0]}, which is no user's home folder")
    if _is_within(path, warehouse.database) or _is_within(path, Path(f"{warehouse.database}.wal")):
        raise UsageError(f"{what} names the warehouse's own database")
    if _is_within(path, warehouse.lake):
        raise UsageError(f"{what} cannot go into the warehouse's lake")
    return path


def _is_within(path: Path, place: Path) -> bool:
    """Also through a link, or in another case where the file system ignores it."""
    real = Path(os.path.realpath(path))
    return real.is_relative_to(os.path.realpath(place)) or (
        os.path.exists(place) and any(os.path.exists(part) and part.samefile(place) for part in (real, *real.parents))
    )
