"""Delivers an export to a folder."""

import shutil
from contextlib import ExitStack
from pathlib import Path

from benchhouse.export.draft import Draft
from benchhouse.export.plan import Hashes, Plan, hashes_of, make_plan
from benchhouse.output import replacing
from benchhouse_ingest.errors import BenchhouseError


class _Folder:
    def __init__(self, root: Path) -> None:
        self._root = root
        found = [*root.glob("*"), *root.glob("data/*")]
        self.paths = [path.relative_to(root).as_posix() for path in found if path.is_file()]

    def read(self, path: str) -> bytes:
        return (self._root / path).read_bytes()

    def holds(self, path: str, hashes: Hashes) -> bool:
        return hashes_of(self._root / path) == hashes


def write_folder(draft: Draft, root: Path, *, dry_run: bool) -> Plan:
    if root.exists() and not root.is_dir():
        raise BenchhouseError(f"{root} is a file, and an export needs a folder")
    plan = make_plan(draft, _Folder(root), keeps_history=False)
    if not dry_run:
        # All is copied before anything is replaced, so a full disk leaves the last export whole. The stack renames
        # in reverse: the card and the record go first, and after a kill the next export still knows its files.
        with ExitStack() as renames:
            for path in reversed(plan.writes):
                shutil.copyfile(draft.folder / path, renames.enter_context(replacing(root / path)))
            for path in plan.removals:
                (root / path).unlink()
    return plan
