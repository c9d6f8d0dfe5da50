"""One revision of the lake: list the sources, read what changed, and commit."""

from collections.abc import Iterator
from pathlib import Path

from benchhouse_ingest.changes import find_pending, pending_batches
from benchhouse_ingest.lake.manifest import Manifest, Source, Visit
from benchhouse_ingest.lake.revision import Revision
from benchhouse_ingest.lake.views import sql_text
from benchhouse_ingest.mappings import unused_patterns
from benchhouse_ingest.outcome import Ingested, Progress, Tally, Workers
from benchhouse_ingest.reconcile import reconcile, under
from benchhouse_ingest.sources import Fingerprint, config_locations_above, covers, list_sources
from benchhouse_ingest.walk import Folder
from benchhouse_ingest.workers import FILES_WORTH_A_POOL, read_batches, warm_up

_EXAMPLES = 5  # of rejections, and of notes


def update(
    lake: Path,
    manifest: Manifest,
    sources: list[Source],
    fetched: list[Folder],
    visit_key: str,
    *,
    restore: bool,
    workers: Workers,
    progress: Progress,
) -> Ingested:
    manifest.ingest_number += 1
    fingerprint = Fingerprint()

    def listed() -> Iterator[Folder]:
        count = 0
        for folder in list_sources(sources, fetched):
            fingerprint.add(folder)
            if not manifest.parts and count < FILES_WORTH_A_POOL <= count + len(folder.files):
                warm_up(workers)  # in an empty lake, all that is listed will be read
            count += len(folder.files)
            progress("Listing files", count, None)
            yield folder

    walked = [source.location for source in sources]
    with Revision(lake, manifest) as revision:
        if restore:
            _lift_forgetting(revision, walked)
        total, size = find_pending(revision, listed())
        done = 0
        for batch in read_batches(pending_batches(revision), manifest.ingest_number, workers, files=total, size=size):
            for dataset, rows in batch.items():
                revision.add(dataset, rows)
            done += batch["files"].num_rows
            progress("Reading files", done, total)
        revision.seal()
        above = config_locations_above(sources)
        forgotten = reconcile(revision, walked + above, _hidden_sources(revision, manifest, sources))
        tally, will_retry = _tally(revision, walked)
        manifest.visits = _still_valid(manifest, revision, total)
        if not will_retry:
            manifest.visits[visit_key] = Visit(str(fingerprint), tally)
        revision.commit()
    return Ingested(tally, files_opened=done, forgotten=forgotten)


def _still_valid(manifest: Manifest, revision: Revision, files_read: int) -> dict[str, Visit]:
    """Sources may overlap, so a change to any file ends what was known of other sets of them."""
    return {} if files_read or revision.count("from gone") else manifest.visits


def _hidden_sources(revision: Revision, manifest: Manifest, walked: list[Source]) -> list[str]:
    """Sources that were given by name, but lie where a walk from above does not go, such as in a cache."""
    return [
        other.location
        for other in manifest.sources
        if other not in walked
        and not other.is_missing
        and any(covers(source.location, other.location) for source in walked)
        and not revision.count(f"from listing where starts_with(location || '/', {sql_text(other.location + '/')})")
    ]


def _lift_forgetting(revision: Revision, locations: list[str]) -> None:
    """Let forgotten records in again, and have their files read as if they were new."""
    revision.db.execute(f"create table lifted as from lake.forgotten where {under('file', locations)}")
    revision.delete("forgotten", "file", "select file from lifted")
    revision.delete("files", "location", "select file from lifted")
    revision.show_deletions("forgotten", "files")


def _tally(revision: Revision, walked: list[str]) -> tuple[Tally, bool]:
    revision.db.execute("""
        create table tallied as
        select location, format, status, message, stamp from added.files
        union all
        select location, format, status, message, stamp
        from lake.files semi join listing using (location) anti join added.files using (location)
    """)
    deleted = "from lake.files anti join listing using (location) where status = 'read'"
    tally = Tally(gone=revision.count(f"from ({deleted}) where {under('location', walked)}"))
    counts = "select status, format, count(*), count(message) from tallied group by all order by all"
    for status, name, count, noted in revision.db.sql(counts).fetchall():
        if status == "read":
            tally.read[name] = count
            tally.noted += noted
        elif status == "skipped":
            tally.skipped += count
        else:
            tally.rejected += count
    examples = "select location, message from tallied where status = '{}' and message is not null order by all limit {}"
    tally.rejections = revision.db.sql(examples.format("rejected", _EXAMPLES)).fetchall()
    tally.notes = revision.db.sql(examples.format("read", _EXAMPLES)).fetchall()
    unused = unused_patterns(revision, under("file", walked))
    tally.notes += unused[:_EXAMPLES]
    tally.noted += len(unused)
    return tally, revision.count("from tallied where stamp is null") > 0
