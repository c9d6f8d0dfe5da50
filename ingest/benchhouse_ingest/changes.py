"""Holds a listing of the sources against the files that the lake has seen.

The listing stays on disk, and only the positions of changed files are held in memory.
"""

import itertools
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from msgspec.structs import replace

from benchhouse_ingest.batches import PendingFile
from benchhouse_ingest.bundles import bundle_name
from benchhouse_ingest.lake.revision import Revision
from benchhouse_ingest.lake.views import scan, sql_text
from benchhouse_ingest.mappings import find_mapped_files
from benchhouse_ingest.readers import all_readers, joint_signature, signature
from benchhouse_ingest.walk import Folder, storable

_CHUNK_ROWS = 8192
_BATCH_FILES = 500
_BATCH_BYTES = 4 * 2**20
_LISTING = pa.schema(
    dict.fromkeys(["position", "visit"], pa.int64())
    | dict.fromkeys(["folder", "bundle", "name"], pa.string())
    | {"path": pa.binary(), "size_bytes": pa.int64(), "stamp": pa.string(), "problem": pa.string()}
)


def _listing_path(revision: Revision) -> Path:
    return revision.scratch / "listing.parquet"


def _listing_rows(folders: Iterable[Folder]) -> Iterator[tuple[Any, ...]]:
    """The files of a bundle follow one another. `visit` tells apart the listings of a folder by overlapping sources."""
    positions = itertools.count()
    for visit, (location, path, files) in enumerate(folders):
        bundled = [(bundle_name(storable(file[0])), file) for file in files]
        for bundle, (name, size, stamp, problem) in sorted(bundled, key=lambda pair: pair[0]):
            opened_at = os.fsencode(f"{path}/{name}")
            yield next(positions), visit, location, bundle, storable(name), opened_at, size, str(stamp), problem


def find_pending(revision: Revision, folders: Iterable[Folder]) -> tuple[int, int]:
    """Make the view `listing`, and the table `pending` of the files to read. Returns their number and size."""
    path, rows = _listing_path(revision), _listing_rows(folders)
    with path.open("wb") as stream, pq.ParquetWriter(stream, _LISTING) as writer:
        while chunk := list(itertools.islice(rows, _CHUNK_ROWS)):
            writer.write_batch(pa.record_batch(list(zip(*chunk, strict=True)), schema=_LISTING))
    revision.db.execute(f"create view listing as select *, folder || '/' || name as location from {scan([path])}")
    find_mapped_files(revision)
    current = ", ".join(map(sql_text, [joint_signature(), *map(signature, all_readers())]))
    revision.db.execute(f"""
        create table pending as
        with compared as (
            select
                listing.position,
                listing.visit,
                listing.size_bytes,
                md5_number(listing.folder || '/' || listing.bundle) as bundle_id,
                mapped.mappings,
                coalesce(files.size_bytes = listing.size_bytes and files.stamp = listing.stamp, false) as is_unchanged,
                files.is_present and files.read_with in ({current})
                    and files.mappings is not distinct from mapped.mappings as is_current
            from listing left join mapped using (location) left join lake.files as files using (location)
        ),
        changed as (
            select bundle_id, min(visit) as visit from compared where not (is_unchanged and is_current) group by all
        )
        select position, is_unchanged, mappings, size_bytes from compared semi join changed using (bundle_id, visit)
        order by position
    """)
    ((count, size),) = revision.db.sql("select count(*), coalesce(sum(size_bytes), 0) from pending").fetchall()
    return count, size


def _pending_files(revision: Revision) -> Iterator[tuple[int, PendingFile]]:
    """Each with the number of its visit."""
    start = 0
    with _listing_path(revision).open("rb") as stream:
        for chunk in pq.ParquetFile(stream).iter_batches(_CHUNK_ROWS, use_threads=False):
            query = f"select position - {start}, is_unchanged, mappings from pending where position between ? and ?"
            wanted = revision.db.execute(query + " order by position", [start, start + len(chunk) - 1]).fetchall()
            start += len(chunk)
            if wanted:
                taken = chunk.take([offset for offset, _, _ in wanted])
                rows = zip(*(column.to_pylist() for column in taken.columns), strict=True)
                for (_, visit, *listed), (_, *state) in zip(rows, wanted, strict=True):
                    yield visit, PendingFile(*listed, *state)


def pending_batches(revision: Revision) -> Iterator[list[PendingFile]]:
    """Batches of a bounded size, which never split a bundle."""
    batch: list[PendingFile] = []
    size = 0
    for _, bundle in itertools.groupby(_pending_files(revision), key=lambda pair: (pair[0], pair[1].bundle)):
        files = [file for _, file in bundle]
        # A table that the user mapped stands alone, whatever its name.
        batch += [file for file in files if not file.mappings]
        batch += [replace(file, bundle=file.name) for file in files if file.mappings]
        size += sum(file.size_bytes for file in files)
        if len(batch) >= _BATCH_FILES or size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
