"""Writes a file so that a failure leaves the earlier one as it was."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from benchhouse_ingest.parsing.arguments import require_utf8


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write in the place of `path`, which it replaces only once it is whole."""
    if is_stream(path):
        with suppress(BrokenPipeError):  # its reader has seen enough
            yield path
        return
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".benchhouse-{secrets.token_hex(8)}.tmp")
    try:
        yield draft
        if target.exists():
            shutil.copymode(target, draft)  # a private file stays private
        draft.replace(target)
    except OSError as error:
        if error.filename is not None and os.fspath(error.filename) == str(draft):
            error.filename = str(path)  # the user has never heard of the draft
        raise
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def text_output(path: Path | None) -> Iterator[TextIO]:
    """Where a command's result goes: to `path`, or else to standard output."""
    if path is None:
        yield sys.stdout
        sys.stdout.flush()  # before any note on standard error
    else:
        # A draft is new, and a stream such as /dev/stdout must keep what it holds.
        with replacing(path) as draft, draft.open("a", encoding="utf-8", newline="") as stream:
            yield stream


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder that DuckDB can write in."""
    import tempfile

    require_utf8(tempfile.gettempdir())
    with tempfile.TemporaryDirectory(prefix="benchhouse-") as folder:
        yield Path(folder).resolve()


def is_stream(path: Path) -> bool:
    """Whether `path` is a pipe or a device. /dev/stdout is one even where the shell has sent it to a file."""
    return path.parent in (Path("/dev"), Path("/dev/fd")) or (path.exists() and not path.is_file())
