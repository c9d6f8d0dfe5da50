"""Holds a listing of the sources against the files that the lake has seen. Only differences stay in memory."""

import bisect
import itertools
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.parquet as pq

from benchhouse_ingest.files import CONFIG_NAMES
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.lake.revision import Revision
from benchhouse_ingest.lake.views import scan
from benchhouse_ingest.readers import all_readers, joint_signature, signature
from benchhouse_ingest.reading.batches import BATCH_FILES, PendingFile, in_batches, pending_file
from benchhouse_ingest.reading.rows import raw_file
from benchhouse_ingest.sources.bundles import bundle_name
from benchhouse_ingest.sources.listing import Chunk, SourceListing
from benchhouse_ingest.sources.walk import storable
from benchhouse_ingest.sql import sql_text
from benchhouse_ingest.updating.mappings import find_mapped_files

# `visit` numbers the folders, and so tells apart the listings of one folder by overlapping sources.
# `position` numbers the files of a visit.
_LISTING = pa.schema(
    dict.fromkeys(["visit", "position", "size_bytes"], pa.int64())
    | dict.fromkeys(["folder", "name", "bundle", "stamp"], pa.string())
)


def _listing_rows(chunk: Chunk, first_visit: int) -> pa.RecordBatch:
    visits = [visit for visit, (_, _, files) in enumerate(chunk, first_visit) for _ in files]
    positions = [position for _, _, files in chunk for position in range(len(files))]
    folders = [location for location, _, files in chunk for _ in files]
    files = [file for _, _, files in chunk for file in files]
    names = [file[0] for file in files]
    if not "".join(names).isascii():
        names = list(map(storable, names))
    sizes, stamps = [file[1] for file in files], [str(file[2]) for file in files]
    columns = [visits, positions, sizes, folders, names, list(map(bundle_name, names)), stamps]
    return pa.record_batch(columns, schema=_LISTING)


def _show_listing(revision: Revision, listing: SourceListing) -> list[PendingFile]:
    """Make the view `listing`, and return the benchhouse.yml files in it."""
    draft, configs = revision.scratch / "listing.parquet", []
    plain = {"compression": "none", "use_dictionary": ["name", "bundle"], "write_statistics": ["visit"]}
    with draft.open("wb") as stream, pq.ParquetWriter(stream, _LISTING, **plain) as writer:
        for number, first_visit in enumerate(listing.starts):
            chunk = listing.chunk(number)
            writer.write_batch(_listing_rows(chunk, first_visit))
            configs += [
                pending_file(location, path or location, file)
                for location, path, files in chunk
                for file in files
                if file[0] in CONFIG_NAMES
            ]
    revision.db.execute(f"create view listing as select *, folder || '/' || name as location from {scan([draft])}")
    return configs


def find_pending(revision: Revision, listing: SourceListing) -> tuple[int, int]:
    """Returns the number and size of the files to read.

    Makes the view `listing`, and the tables `pending` of those files and `unlisted` of the lake's other files.
    """
    find_mapped_files(revision, _show_listing(revision, listing))
    current = ", ".join(map(sql_text, [joint_signature(), *map(signature, all_readers())]))
    revision.db.execute(f"""
        create table differences as
        select
            listing.visit,
            listing.folder,
            listing.bundle,
            files.location,
            files.status,
            files.is_present,
            coalesce(files.size_bytes = listing.size_bytes and files.stamp = listing.stamp, false) as is_unchanged
        from listing
        left join mapped on listing.location = mapped.location
        full join lake.files as files on listing.location = files.location
        where not (
            is_unchanged and files.is_present and files.read_with in ({current})
            and files.mappings is not distinct from mapped.mappings
        );

        create view unlisted as select location, status, is_present from differences where visit is null;

        create table pending as
        select visit, position, mappings, size_bytes
        from listing
        semi join (select bundle, min(visit) as visit from differences group by folder, bundle) using (visit, bundle)
        left join mapped using (location)
        order by visit, bundle, position
    """)
    ((count, size),) = revision.db.sql("select count(*), coalesce(sum(size_bytes), 0) from pending").fetchall()
    return count, size


def _bundles(revision: Revision, listing: SourceListing, table: str) -> Iterator[list[PendingFile]]:
    chunk: Chunk = []
    start = 0
    with revision.db.cursor() as cursor:
        cursor.execute(f"select visit, position, mappings from {table}")
        rows = itertools.chain.from_iterable(iter(lambda: cursor.fetchmany(BATCH_FILES), []))
        bundle: list[PendingFile] = []
        last = None
        for visit, position, mappings in rows:
            if visit >= start + len(chunk):
                number = bisect.bisect_right(listing.starts, visit) - 1
                start, chunk = listing.starts[number], listing.chunk(number)
            location, path, files = chunk[visit - start]
            file = pending_file(location, path or location, files[position], mappings)
            if bundle and (visit, file.bundle) != last:
                yield bundle
                bundle = []
            last = visit, file.bundle
            bundle.append(file)
        yield bundle


def pending_batches(revision: Revision, listing: SourceListing) -> Iterator[list[PendingFile]]:
    return in_batches(_bundles(revision, listing, "pending"))


def reopened(revision: Revision, listing: SourceListing, locations: str) -> Iterator[RawFile]:
    """Those listed files that the query `locations` names, and that can be opened."""
    revision.db.execute(f"""
        create or replace table reopened as
        select distinct on (location) visit, position, null as mappings
        from listing where location in ({locations}) order by visit, position
    """)
    for pending in itertools.chain.from_iterable(_bundles(revision, listing, "reopened")):
        file = raw_file(pending)
        with file.rejecting():
            has_bytes = not file.rejection and bool(file.data)
        if not file.rejection and has_bytes:
            yield file
