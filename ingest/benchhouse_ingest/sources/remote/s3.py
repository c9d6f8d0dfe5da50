"""Lists the files of a source on S3."""

import posixpath
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from benchhouse_ingest.errors import BenchhouseError
from benchhouse_ingest.files.s3_store import as_system_errors, file_system
from benchhouse_ingest.sources.remote.address import Address, joined
from benchhouse_ingest.sources.remote.selection import Listing, RemoteFile, as_listing, choose, config_paths_above
from benchhouse_ingest.sources.walk import PART_OF_PARENT


def list_s3(address: Address) -> Listing:
    store = file_system()
    try:
        with as_system_errors():
            files = {_remote_file(entry) for entry in _entries(store, address) if entry["type"] == "file"}
            chosen = choose(files, address.path, lambda file: store.cat_file(joined(address.root, file.path)))
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise BenchhouseError(f"{address.location} cannot be listed: {cause}. Nothing was changed") from error
    return as_listing(address, chosen, address.root)


def _entries(store: Any, address: Address) -> Iterator[dict[str, Any]]:
    """What lies at and below the address, beside it if it is a file, and the configs above it."""
    found = store.find(address.location, detail=True)
    if address.path and address.location.removeprefix("s3://") in found:
        folder = posixpath.dirname(address.location)
        yield from store.ls(folder, detail=True)
        found = store.find(joined(folder, PART_OF_PARENT), detail=True)
    yield from found.values()
    for path in config_paths_above(address.path):
        with suppress(FileNotFoundError, PermissionError):  # a policy often grants one folder only
            yield store.info(joined(address.root, path))


def _remote_file(entry: dict[str, Any]) -> RemoteFile:
    stamp = entry.get("ETag") or entry.get("LastModified")
    return RemoteFile(entry["name"].partition("/")[2], entry["size"], str(stamp).strip('"'))
