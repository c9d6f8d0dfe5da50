"""What is checked before any command runs, so that no command can forget it."""

import errno
from pathlib import Path
from typing import Any

from typer.core import TyperCommand
from typer.models import TyperPath

from benchhouse.output.terminal import interruptible
from benchhouse.warehouse.folder import Warehouse
from benchhouse.warehouse.guard import refuse_if_stored
from benchhouse_ingest.errors import UsageError
from benchhouse_ingest.parsing.arguments import given_path

_IMPOSSIBLE_PATH = (errno.ENOTDIR, errno.ELOOP, errno.ENAMETOOLONG)
_WRITTEN_TO = ("output", "figures")


class CheckedCommand(TyperCommand):
    """Expands and checks each parameter that is a Path, and keeps what is written off what the warehouse stores."""

    def invoke(self, ctx: Any) -> Any:
        values = ctx.params
        for parameter in self.params:
            if isinstance(parameter.type, TyperPath) and values[parameter.name] is not None:
                values[parameter.name] = _possible(given_path(values[parameter.name]))
        for name in _WRITTEN_TO:
            if values.get(name):
                refuse_if_stored(values[name], f"--{name}", Warehouse.at(values.get("warehouse")))
        with interruptible():
            return super().invoke(ctx)


def _possible(path: Path) -> Path:
    try:
        path.stat()
    except OSError as error:
        if error.errno in _IMPOSSIBLE_PATH:
            raise UsageError(f"{error.strerror}: {path}") from None
    return path
