"""Checks the text and paths that users give, on the command line, in the environment or from Python."""

import os
import re
from pathlib import Path

from benchhouse_ingest.errors import UsageError


def require_utf8(text: str) -> None:
    """Python holds the other bytes of an argument as surrogates, which neither DuckDB nor Parquet takes."""
    if re.search(r"[\ud800-\udfff]", text):
        raise UsageError(f"{text!r} is not UTF-8")


def given_path(given: str | os.PathLike[str]) -> Path:
    """The path with its ~ expanded, which a shell does not do in quotes or after `=`."""
    text = os.fspath(given)
    if not text:
        raise UsageError("a path is empty. For the working folder, give .")
    require_utf8(text)
    expanded = os.path.expanduser(text)
    first = expanded.partition("/")[0]
    if first.startswith("~") and not os.path.lexists(first):
        raise UsageError(f"{text} starts with {first}, which is no user's home folder")
    path = Path(expanded)
    # Path drops the dot of ./~name, which would then be taken for a home folder.
    return path.absolute() if str(path).startswith("~") else path
