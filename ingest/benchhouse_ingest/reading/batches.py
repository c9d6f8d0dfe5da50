"""Puts the files that are to be read into batches."""

import itertools
import operator
import os
from collections.abc import Iterable, Iterator

import msgspec

from benchhouse_ingest.sources.bundles import bundle_name
from benchhouse_ingest.sources.listing import SourceListing
from benchhouse_ingest.sources.walk import Listed, storable

BATCH_FILES = 500
_BATCH_BYTES = 4 * 2**20
_BUNDLE = operator.attrgetter("bundle")


class PendingFile(msgspec.Struct, array_like=True, gc=False):
    folder: str
    bundle: str
    name: str
    path: bytes
    size_bytes: int
    stamp: str
    problem: str | None
    mappings: str | None


def pending_file(location: str, path: str, file: Listed, mappings: str | None = None) -> PendingFile:
    name, size, stamp, problem = file
    stored, opened_at = storable(name), os.fsencode(f"{path}/{name}")
    return PendingFile(location, bundle_name(stored), stored, opened_at, size, str(stamp), problem, mappings)


def listed_bundles(listing: SourceListing) -> Iterator[list[PendingFile]]:
    """Every bundle as a new one, also those that are listed while this is under way."""
    for number, _ in enumerate(listing.starts):
        for location, path, listed in listing.chunk(number):
            files = sorted([pending_file(location, path or location, file) for file in listed], key=_BUNDLE)
            for _, bundle in itertools.groupby(files, key=_BUNDLE):
                yield list(bundle)


def in_batches(bundles: Iterable[list[PendingFile]]) -> Iterator[list[PendingFile]]:
    """Batches of a bounded size, which never split a bundle."""
    batch: list[PendingFile] = []
    size = 0
    for bundle in bundles:
        mapped = []
        for file in bundle:
            size += file.size_bytes
            if file.mappings:
                file.bundle = file.name  # a table that the user mapped stands alone, whatever its name
                mapped.append(file)
            else:
                batch.append(file)
        batch += mapped
        if len(batch) >= BATCH_FILES or size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
