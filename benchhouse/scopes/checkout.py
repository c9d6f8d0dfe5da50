"""What git says of the working folder. Nothing of git's is written, not even its index."""

import os
from collections.abc import Iterable
from pathlib import Path

from benchhouse.scopes.programs import output_of


def _git(*arguments: str) -> str | None:
    # In a container the checkout often has another owner. It is trusted for this call alone.
    settings = ("-c", f"safe.directory={os.getcwd()}", "-c", "core.fsmonitor=false")
    return output_of("git", *settings, "--no-optional-locks", *arguments)


def current_commit() -> str | None:
    return (_git("rev-parse", "--verify", "HEAD") or "").strip() or None


def changed_files(ignored: Iterable[Path]) -> list[str]:
    """Tracked files that differ from the commit, as `git describe --dirty` counts them."""
    top = Path((_git("rev-parse", "--show-toplevel") or ".").removesuffix("\n"))
    status = _git("status", "--porcelain", "-z", "--untracked-files=no", "--no-renames") or ""
    names = [line[3:] for line in status.split("\0") if line]
    places = [path.resolve() for path in ignored]
    return [name for name in names if not any((top / name).resolve().is_relative_to(place) for place in places)]
