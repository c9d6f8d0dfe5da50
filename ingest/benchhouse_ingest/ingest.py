"""Brings the lake up to date with its sources."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path

from benchhouse_ingest.lake.manifest import Label, Manifest, Source, clear_leftovers, load_manifest, save_manifest
from benchhouse_ingest.outcome import Ingested, Progress, Workers
from benchhouse_ingest.parsing.labels import checked_label
from benchhouse_ingest.sources.given import check_revisions, fetch_sources, is_missing, list_sources, new_source
from benchhouse_ingest.sources.listing import SourceListing


def ingest(
    lake: Path,
    given: Sequence[str] = (),
    labels: Mapping[str, str] | None = None,
    *,
    restore: bool = False,
    workers: Workers | None = None,
    progress: Progress = lambda *_: None,
) -> Ingested:
    """Read what is new in the given sources or, if none is given, in all. The caller holds the warehouse's lock."""
    manifest = load_manifest(lake)
    clear_leftovers(lake, manifest)
    before = manifest.content_id()
    sources = _register(manifest, given, dict(checked_label(*label) for label in (labels or {}).items()))
    check_revisions(manifest.sources)
    fetched = fetch_sources(sources, progress, must_exist=bool(given))
    missing = [source.location for source in sources if is_missing(source)]
    # A source that was moved is gone from its old place, even if only the new one is given.
    chosen = {source.location for source in sources}
    sources += [other for other in manifest.sources if other.location not in chosen and _has_just_gone(other)]
    for source in sources:
        source.is_missing = is_missing(source)
    sources.sort(key=lambda source: source.location)
    key = hashlib.sha256("\0".join(source.location for source in sources).encode()).hexdigest()[:24]
    workers = workers or Workers()
    with SourceListing() as listing:
        head_start = None
        if not manifest.parts:
            from benchhouse_ingest.reading.workers import HeadStart

            head_start = HeadStart(listing, manifest.ingest_number + 1, workers)
        for count in listing.fill(list_sources(sources, fetched)):
            if head_start:
                head_start.advance(count)
            progress("Listing files", count, None)
        visit = manifest.visits.get(key)
        if visit and not restore and visit.fingerprint == listing.fingerprint:
            result = Ingested(visit.tally)
            if manifest.content_id() != before:
                manifest.ingest_number += 1
                save_manifest(lake, manifest)
        else:
            # Arrow and DuckDB load only when there is work for them.
            from benchhouse_ingest.updating.update import update

            result = update(
                lake, manifest, sources, listing, head_start, key, restore=restore, workers=workers, progress=progress
            )
    # A source that was renamed is no longer missed.
    result.missing_sources = [source.location for source in manifest.sources if source.location in missing]
    return result


def _has_just_gone(source: Source) -> bool:
    return not source.is_missing and is_missing(source)


def _register(manifest: Manifest, given: Sequence[str], labels: dict[str, str]) -> list[Source]:
    known = {source.location: source for source in manifest.sources}
    chosen = {}
    for source in map(new_source, given):
        chosen[source.location] = known.setdefault(source.location, source)
        chosen[source.location].is_file = source.is_file
        chosen[source.location].requested_revision = source.requested_revision
    manifest.sources = list(known.values())
    sources = list(chosen.values() if given else manifest.sources)
    for key, value in labels.items():
        rivals = [source.labels[key] for source in manifest.sources if key in source.labels]
        latest_rival = max((label.ingest_number for label in rivals if label.value != value), default=0)
        for source in sources:
            own = source.labels.get(key)
            if not value:
                source.labels.pop(key, None)
            elif own is None or own.value != value or own.ingest_number < latest_rival:
                source.labels[key] = Label(value, manifest.ingest_number + 1)
    return sources
