"""An index that several processes append to."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import filelock

from benchhouse_ingest.errors import BenchhouseError
from benchhouse_ingest.lake.manifest import flush_to_disk

Index = TypeVar("Index", dict[str, Any], list[Any])


def read_index(path: Path, kind: type[Index]) -> Index:
    """An index that is absent or empty has no entries. Each entry is an object."""
    data = path.read_bytes() if path.exists() else b""
    try:
        index = json.loads(data) if data.strip() else kind()
    except (ValueError, RecursionError) as error:
        raise BenchhouseError(f"{path} is not valid JSON ({error}). It was left as it is") from error
    entries = index.values() if isinstance(index, dict) else index
    if not isinstance(index, kind) or not all(isinstance(entry, dict) for entry in entries):
        shape = "map each scope's id to an object" if kind is dict else "be a list of machines"
        raise BenchhouseError(f"{path} should {shape}. It was left as it is")
    return index


@contextmanager
def appending_to(path: Path, kind: type[Index]) -> Iterator[Index]:
    """One process at a time has the index, and the file is replaced whole: a kill leaves the old or the new."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    # Whoever may write the index must be able to take its lock.
    with filelock.FileLock(path.with_name(f".{path.name}.lock"), mode=0o666):
        index = read_index(path, kind)
        count = len(index)
        yield index
        if len(index) > count:
            draft = path.with_name(f".{path.name}.tmp")
            draft.unlink(missing_ok=True)
            draft.write_text(json.dumps(index, indent=4))
            if path.exists():
                shutil.copymode(path, draft)
            flush_to_disk(draft)
            os.replace(draft, path)
            flush_to_disk(path.parent)
