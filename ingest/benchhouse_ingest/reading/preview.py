"""Reads one file, or the files of one folder, without a lake."""

import os
from collections import defaultdict
from collections.abc import Iterator

from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.reading.dispatch import Reading, read_bundle
from benchhouse_ingest.sources.bundles import bundle_name
from benchhouse_ingest.sources.given import absolute
from benchhouse_ingest.sources.walk import list_folder, storable


def preview(given: str) -> Iterator[Reading]:
    """A file brings the other files of its run with it."""
    path = absolute(given)
    folder, name = (path, None) if os.path.isdir(path) else os.path.split(path)
    bundles: dict[str, dict[str, RawFile]] = defaultdict(dict)
    for listed, size, _, problem in list_folder(folder)[0]:
        if name is None or bundle_name(listed) == bundle_name(name):
            file = RawFile(storable(folder), storable(listed), os.path.join(folder, listed), size)
            file.rejection = problem
            bundles[bundle_name(listed)][listed] = file
    for files in bundles.values():
        for reading in read_bundle(list(files.values()), next(iter(files))):
            if name is None or files[name] in reading.files or reading.unit != reading.files[0].location:
                yield reading
