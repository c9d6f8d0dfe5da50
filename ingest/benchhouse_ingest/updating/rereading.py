"""Which earlier entries of a file that was read again are out of date, and which stay as history."""

from collections import defaultdict

from benchhouse_ingest.files.fingerprint import starts_with
from benchhouse_ingest.lake.revision import Revision
from benchhouse_ingest.readers import mapped_table
from benchhouse_ingest.reading.dispatch import read_bundle
from benchhouse_ingest.sources.listing import SourceListing
from benchhouse_ingest.updating.pending import reopened


def find_continued(revision: Revision, listing: SourceListing) -> None:
    """Make the table `continued`: the files that still start with the bytes which had this hash."""
    revision.db.execute("""
        create table unfound as
        select distinct file, file_hash, file_bytes
        from traces
        where file in (select location from added.files where status != 'rejected')
            -- A new result replaces an undated one anyway.
            and (stamp is not null or is_forgotten or file not in (select file from added.entries where not is_failed))
            and (file, read_id) not in (select (file, record_id) from added.entries)
    """)
    parts = defaultdict(list)
    for location, hashed, size in revision.db.sql("select file, file_hash, file_bytes from unfound").fetchall():
        parts[location].append((hashed, size))
    continued = [
        (file.location, hashed)
        for file in (reopened(revision, listing, "select file from unfound") if parts else ())
        for hashed, size in parts[file.location]
        if starts_with(file.data, size, hashed)
    ]
    revision.put("continued", {"file": "text", "file_hash": "text"}, continued)


def find_outdated(revision: Revision, listing: SourceListing) -> None:
    """Make the tables `outdated` and `overwritten`, of entries."""
    revision.db.execute(f"""
        create table reread as
        with replaced as (
            from added.replaced
            union
            -- A table that is no longer mapped.
            select location, location, false from added.files
            where status = 'skipped'
                and location in (select file from lake.entries where format = '{mapped_table.READER.format}')
        ),
        in_place as (
            select entry_id from lake.entries as earlier
            semi join replaced on earlier.location = replaced.location
                and (earlier.unit = replaced.unit or earlier.location = earlier.file)
                and (earlier.is_failed or not replaced.only_failed)
        ),
        -- What these very bytes gave before was misread, or only a part.
        read_anew as (
            select entry_id from lake.entries semi join added.entries using (unit, location, bytes_hash)
            union all
            select entry_id from lake.entries
            where (file, coalesce(file_hash, bytes_hash)) in (select (file, file_hash) from continued)
        )
        select
            *,
            stamp is null or entry_id in (from read_anew)
            or (unit, record_id) in (select (unit, record_id) from added.entries) as is_outdated
        from lake.entries
        where entry_id in (from in_place union all from read_anew);

        create view overwritten as from reread where not is_outdated and is_overwritten is not true;
        create view outdated as from reread where is_outdated;
    """)
    if revision.count("from overwritten"):
        _mark_remapped(revision, listing)
        _mark_corrected(revision)


def _mark_remapped(revision: Revision, listing: SourceListing) -> None:
    """A table and its mapping both changed. The rows that the old mapping still finds were not overwritten."""
    remapped = """
        select location, earlier.mappings
        from lake.files as earlier inner join added.files as fresh using (location)
        where earlier.mappings != coalesce(fresh.mappings, '') and location in (select file from overwritten)
    """
    mappings = dict(revision.db.sql(remapped).fetchall())
    found = []
    for file in reopened(revision, listing, f"select location from ({remapped})") if mappings else ():
        file.mappings = mappings[file.location]
        found += [
            (file.location, own.record_id) for reading in read_bundle([file], file.name) for own in reading.records
        ]
    revision.put("remapped", {"file": "text", "record_id": "text"}, found)
    revision.db.execute(
        "update reread set is_outdated = true where (file, record_id) in (select (file, record_id) from remapped)"
    )


def _mark_corrected(revision: Revision) -> None:
    """New figures for a setup and time correct the old. A bare date is enough only if other rows stayed."""
    revision.show("runs")
    revision.show("runs", added=True)
    setup = "(unit, stamp, task, model, hardware, config_name, settings)"
    revision.db.execute(f"""
        update reread set is_outdated = true where entry_id in (
            with old as (
                select unit, {setup} as setup, list(entry_id) as entries, bool_or(started_at::time = '00:00') as is_bare
                from overwritten left join lake.runs using (entry_id) group by all
            ),
            new as (
                select {setup} as setup, count(*) as entries
                from added.entries left join added.runs using (entry_id)
                anti join reread using (unit, record_id)
                where unit in (select unit from overwritten) group by all
            )
            select unnest(old.entries)
            from old inner join new on old.setup is not distinct from new.setup and len(old.entries) = new.entries
            where is_bare is not true
                or unit in (select unit from reread semi join added.entries using (unit, record_id))
        )
    """)
