"""The files and folders that users give, and what is in them."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import PurePath

import msgspec

from benchhouse_ingest.bundles import bundle_name
from benchhouse_ingest.errors import BenchhouseError
from benchhouse_ingest.lake.manifest import Source
from benchhouse_ingest.readers import joint_signature
from benchhouse_ingest.walk import CONFIG_NAMES, Folder, configs_above, list_folder, storable, walk_folder


def absolute(given: str) -> str:
    """One spelling for each file or folder. A link to a file keeps its own name, which may follow a convention."""
    path = os.path.abspath(os.path.expanduser(given))
    if os.path.isdir(path):
        return os.path.realpath(path)
    return os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))


def new_source(given: str) -> Source:
    if "://" in given:
        raise BenchhouseError(f"{given} is not a local file or folder")
    path = absolute(given)
    if not os.path.exists(path):
        raise BenchhouseError(f"{storable(given)} does not exist")
    if storable(path) != path:
        raise BenchhouseError(f"the name {storable(given)} is not UTF-8; give the folder above it")
    return Source(location=path, is_file=not os.path.isdir(path))


def is_missing(source: Source) -> bool:
    return not os.path.exists(source.location)


def covers(outer: str, location: str) -> bool:
    return location == outer or location.startswith(outer.rstrip("/") + "/")


def list_sources(sources: Iterable[Source]) -> Iterator[Folder]:
    """The folders of these sources. Where sources overlap, a file comes more than once."""
    names_by_folder: dict[str, set[str]] = defaultdict(set)
    for source in sources:
        if is_missing(source):
            continue
        if source.is_file:
            folder, name = os.path.split(source.location)
            names_by_folder[folder].add(name)
        else:
            yield from configs_above(source.location)
            yield from walk_folder(source.location)
    for folder, names in names_by_folder.items():
        yield from configs_above(os.path.join(folder, min(names)))
        # A file brings the other files of its run with it.
        bundles = {bundle_name(name) for name in names}
        yield Folder(folder, folder, [file for file in list_folder(folder)[0] if bundle_name(file[0]) in bundles])


def config_locations_above(sources: Iterable[Source]) -> list[str]:
    """Every place above the sources where `list_sources` looks for a benchhouse.yml."""
    folders = {folder for source in sources if not source.is_missing for folder in PurePath(source.location).parents}
    return sorted(str(folder / name) for folder in folders for name in CONFIG_NAMES)


class Fingerprint:
    """Equal for two listings if there is nothing new to read."""

    def __init__(self) -> None:
        self._hash = hashlib.sha256(joint_signature().encode())

    def add(self, folder: Folder) -> None:
        try:
            self._hash.update(msgspec.msgpack.encode((folder.location, folder.files)))
        except (UnicodeEncodeError, OverflowError):
            self._hash.update(ascii(folder).encode())

    def __str__(self) -> str:
        return self._hash.hexdigest()[:24]
