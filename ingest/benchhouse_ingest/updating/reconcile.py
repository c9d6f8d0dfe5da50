"""Decides what becomes of the lake's earlier rows once files were read again, or are gone."""

from benchhouse_ingest.lake.revision import Revision
from benchhouse_ingest.lake.schema import record_datasets
from benchhouse_ingest.sources.listing import SourceListing
from benchhouse_ingest.sql import under
from benchhouse_ingest.updating.equal_rows import part_equal_rows
from benchhouse_ingest.updating.figures import match_figures
from benchhouse_ingest.updating.forgotten import find_refused
from benchhouse_ingest.updating.moves import find_moves
from benchhouse_ingest.updating.relocate import relocate
from benchhouse_ingest.updating.rereading import find_continued, find_outdated
from benchhouse_ingest.updating.traces import CONFIG_FORMAT, show_traces


def delete_entries(revision: Revision, entry_ids: str, *, from_added: bool = False) -> None:
    if revision.count(entry_ids):
        for dataset in ("entries", *record_datasets()):
            revision.delete(dataset, "entry_id", entry_ids, from_added=from_added)
        revision.show("entries", added=from_added)


def reconcile(
    revision: Revision, listing: SourceListing, walked: list[str], unwalked: list[str], *, restore: bool
) -> int:
    """Apply the rules of docs/warehouse.md, and return how many records stay out because they were forgotten.

    `walked` are the locations that the view `listing` covers in full. `unwalked` are other sources, which it may
    leave out although they lie below those.
    """
    _find_gone_files(revision, walked, unwalked)
    meets_earlier_rows, has_absent_files = _meets_earlier_rows(revision)
    if meets_earlier_rows or has_absent_files:
        show_traces(revision)
    moves = find_moves(revision, listing) if has_absent_files else {}
    if not (meets_earlier_rows or moves):
        part_equal_rows(revision)
        match_figures(revision)
        return 0
    relocate(revision, moves)
    find_continued(revision, listing)
    part_equal_rows(revision)
    find_refused(revision, restore=restore)
    find_outdated(revision, listing)
    _drop_entries(revision)
    match_figures(revision)
    _update_files(revision)
    return revision.count("select distinct record_id from refused anti join lake.entries using (record_id)")


def _drop_entries(revision: Revision) -> None:
    revision.db.execute(f"""
        create table unwanted as
        select entry_id from refused
        union
        -- A run whose report was deleted has not failed.
        select entry_id from added.entries
        where is_failed and (unit, record_id) in (select (unit, record_id) from lake.entries where not is_failed);

        create table superseded as
        with wanted as (from added.entries anti join unwanted using (entry_id))
        select entry_id from outdated
        union
        select entry_id from lake.entries semi join wanted using (entry_id)
        union
        select entry_id from lake.entries semi join wanted using (unit, record_id)
        union
        select entry_id from lake.entries
        where (file, coalesce(file_hash, bytes_hash)) in (select (file, file_hash) from parts)
        union
        -- A file that was copied and then deleted has moved, and goes when it is overwritten in its new place.
        select entry_id from lake.entries
        where file in (select location from gone union all select location from lake.files where not is_present)
            and (record_id, bytes_hash) in (
                select (record_id, bytes_hash) from outdated anti join added.entries using (record_id)
            );

        create table dropped as
        from superseded
        union
        -- Labels end with their file, unless the results that they describe went too.
        select entry_id from lake.entries as config
        where format = '{CONFIG_FORMAT}' and file in (select location from gone) and (
            not exists (
                from lake.entries as result
                where result.format != '{CONFIG_FORMAT}' and starts_with(result.file, folder_of(config.file) || '/')
            ) or exists (
                from listing inner join (from lake.entries union all by name from added.entries) as result
                    on listing.location = result.file
                where result.format != '{CONFIG_FORMAT}' and starts_with(result.file, folder_of(config.file) || '/')
            )
        );
    """)
    delete_entries(revision, "from dropped")
    delete_entries(revision, "from unwanted", from_added=True)
    revision.update("entries", "entry_id", "select distinct entry_id, true as is_overwritten from overwritten")


def _find_gone_files(revision: Revision, walked: list[str], unwalked: list[str]) -> None:
    revision.db.execute(f"""
        create table gone as
        from lake.files semi join (
            from unlisted where is_present and {under("location", walked)} and not {under("location", unwalked)}
        ) using (location)
    """)


def _meets_earlier_rows(revision: Revision) -> tuple[bool, bool]:
    """Mostly files are only added, and then few rules apply. Also says whether any file of the lake is gone."""
    if not revision.manifest.parts:
        return False, False
    return revision.db.sql("""
        select
            exists (
                select 1 from gone
                union all select 1 from lake.files semi join added.files using (location)
                union all select 1 from lake.forgotten semi join added.entries using (record_id)
                union all select 1 from lake.forgotten
                where coalesce(key_id, read_id, record_id) in (select coalesce(key_id, record_id) from added.entries)
                union all select 1 from lake.entries semi join (
                    select unit from added.replaced union all select unit from added.entries
                ) using (unit)
            ),
            exists (select 1 from gone union all select 1 from lake.files where not is_present)
    """).fetchall()[0]


def _update_files(revision: Revision) -> None:
    # A file that is tried at every build and fails as before is no change.
    revision.db.execute("""
        create table same as
        select location from (from added.files intersect from lake.files semi join added.files using (location))
    """)
    if revision.count("from same"):
        revision.delete("files", "location", "from same", from_added=True)
    revision.db.execute(
        "create table stale as (select location from added.files except from same) union select location from gone"
    )
    revision.delete("files", "location", "from stale")
    revision.add_query(
        "files",
        f"""
        select * replace (false as is_present, {revision.manifest.ingest_number} as gone_number) from gone
        where location in (select file from lake.entries)
            or status = 'read' and format != '{CONFIG_FORMAT}' and location not in (select file from parts)
        """,
    )
