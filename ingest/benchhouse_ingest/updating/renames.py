"""Tells from the files that moved which folders were renamed, so that the runs of deleted files can follow."""

import os
from collections import defaultdict
from collections.abc import Iterator

from benchhouse_ingest.lake.revision import Revision


def _folders_above(location: str) -> Iterator[str]:
    """The nearest comes first."""
    while location := location.rpartition("/")[0]:
        yield location


def renamed(location: str, renames: dict[str, str]) -> str:
    old = next((place for place in (location, *_folders_above(location)) if place in renames), None)
    return location if old is None else renames[old] + location[len(old) :]


def _explanations(old: str, new: str) -> Iterator[tuple[str, str]]:
    """The renames that would move a file so."""
    while True:
        (old, _, old_name), (new, _, new_name) = old.rpartition("/"), new.rpartition("/")
        if old_name != new_name or not (old and new):
            return
        yield old, new


def find_renames(revision: Revision, moves: dict[str, str]) -> dict[str, str]:
    """The old folder is gone, the new one is new, and it holds at least half of the files that the old last held."""
    db = revision.db
    sources = {source.location for source in revision.manifest.sources}
    possible = {
        (old, new)
        for old, new in {pair for move in moves.items() for pair in _explanations(*move)}
        if not sources.isdisjoint((old, *_folders_above(old))) and not os.path.isdir(old)
    }
    if not possible:
        return {}

    def folders(files: str) -> set[str]:
        nearest = db.sql(f"select distinct folder_of(location) || '/' from ({files})").fetchall()
        return {folder for (own,) in nearest for folder in _folders_above(own)}

    known = folders("from lake.files where is_present and status = 'read'")
    left = folders("select location from lake.files anti join gone using (location) where is_present")
    left |= folders("from added.files")
    listed = {location for (location,) in db.sql("select location from added.files").fetchall()}
    held: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for file, went in db.sql(f"""
        select distinct file, if(just_went, {revision.manifest.ingest_number}, coalesce(gone_number, 0))
        from departed inner join lake.files on file = location
    """).fetchall():
        for folder in _folders_above(file):
            held[folder].append((went, file))
    found: dict[str, tuple[int, str]] = {}
    for old, new in sorted(possible):
        if old not in left and new not in known:
            latest = max(held[old])[0]
            last = [new + file[len(old) :] in listed for went, file in held[old] if went == latest]
            if 2 * sum(last) >= len(last) and sum(last) > found.get(old, (0, ""))[0]:
                found[old] = sum(last), new
    return {old: new for old, (_, new) in found.items()}
