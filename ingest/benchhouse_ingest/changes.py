"""Holds a listing of the sources against the files that the lake has seen."""

import itertools
import os
from collections.abc import Iterable, Iterator

import pyarrow as pa
import pyarrow.parquet as pq

from benchhouse_ingest.batches import PendingFile
from benchhouse_ingest.bundles import bundle_name
from benchhouse_ingest.lake.revision import Revision
from benchhouse_ingest.lake.views import scan, sql_text
from benchhouse_ingest.mappings import find_mapped_files
from benchhouse_ingest.readers import all_readers, joint_signature, signature
from benchhouse_ingest.walk import Folder, storable

_BATCH_FILES = 500
_BATCH_BYTES = 16 * 2**20
_LISTING = pa.schema(
    dict.fromkeys(["folder", "bundle", "name"], pa.string())
    | {"path": pa.binary(), "size_bytes": pa.int64(), "stamp": pa.string(), "problem": pa.string()}
)


def find_pending(revision: Revision, folders: Iterable[Folder]) -> tuple[int, int]:
    """Make the view `listing`, and the table `pending` of the files to read. Returns their number and size."""
    path = revision.scratch / "listing.parquet"
    rows = (
        (folder.location, bundle_name(stored), stored, os.fsencode(f"{folder.path}/{name}"), size, str(stamp), problem)
        for folder in folders
        for name, size, stamp, problem in folder.files
        for stored in [storable(name)]
    )
    with path.open("wb") as stream, pq.ParquetWriter(stream, _LISTING) as writer:
        while chunk := list(itertools.islice(rows, 20_000)):
            writer.write_batch(pa.record_batch(list(zip(*chunk, strict=True)), schema=_LISTING))
    current = ", ".join(map(sql_text, [joint_signature(), *map(signature, all_readers())]))
    revision.db.execute(f"create view listing as select *, folder || '/' || name as location from {scan([path])}")
    find_mapped_files(revision)
    revision.db.execute(f"""
        create table pending as
        with compared as (
            select
                listing.* replace (if(mapped.mappings is null, bundle, name) as bundle),
                mapped.mappings,
                coalesce(files.size_bytes = listing.size_bytes and files.stamp = listing.stamp, false) as is_unchanged,
                files.is_present and files.read_with in ({current})
                    and files.mappings is not distinct from mapped.mappings as is_current
            from listing left join mapped using (location) left join lake.files as files using (location)
        )
        select distinct folder, bundle, name, path, size_bytes, stamp, problem, is_unchanged, mappings
        from compared
        semi join (from compared where not (is_unchanged and is_current)) as changed using (folder, bundle)
        order by folder, bundle, name
    """)
    ((count, size),) = revision.db.sql("select count(*), coalesce(sum(size_bytes), 0) from pending").fetchall()
    return count, size


def pending_batches(revision: Revision) -> Iterator[list[PendingFile]]:
    """Batches of a bounded size, which never split a bundle."""
    cursor = revision.db.cursor().execute("from pending")
    rows = itertools.chain.from_iterable(iter(lambda: cursor.fetchmany(2048), []))
    batch: list[PendingFile] = []
    size = 0
    last_name = None
    for _, bundle in itertools.groupby(map(PendingFile._make, rows), key=lambda file: file[:2]):
        for file in bundle:
            if (file.folder, file.name) != last_name:  # listed twice, by overlapping sources, while it changed
                batch.append(file)
                size += file.size_bytes
            last_name = file.folder, file.name
        if len(batch) >= _BATCH_FILES or size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
