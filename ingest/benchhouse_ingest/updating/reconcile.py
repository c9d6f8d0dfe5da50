"""Decides what becomes of the lake's earlier rows once files were read again, or are gone."""

from benchhouse_ingest.lake.revision import Revision
from benchhouse_ingest.lake.schema import record_datasets
from benchhouse_ingest.sql import sql_text


def delete_entries(revision: Revision, entry_ids: str, *, from_added: bool = False) -> None:
    if revision.count(entry_ids):
        for dataset in ("entries", *record_datasets()):
            revision.delete(dataset, "entry_id", entry_ids, from_added=from_added)


def under(column: str, locations: list[str]) -> str:
    """SQL: whether `column` is one of these locations, or lies below one."""
    if not locations:
        return "false"
    folders = ", ".join(sql_text(location.rstrip("/") + "/") for location in locations)
    return f"list_bool_or(list_transform([{folders}], lambda folder: starts_with({column} || '/', folder)))"


def reconcile(revision: Revision, walked: list[str], unwalked: list[str]) -> int:
    """Apply the rules of docs/warehouse.md, and return how many records stay out because they were forgotten.

    `walked` are the locations that the view `listing` covers in full. `unwalked` are other sources, which it may
    leave out although they lie below those.
    """
    _find_gone_files(revision, walked, unwalked)
    if not _meets_earlier_rows(revision):
        return 0
    revision.db.execute("""
        create table refused as
        select
            entry_id,
            exists (
                from lake.forgotten as forgotten
                where forgotten.record_id = fresh.record_id and forgotten.bytes_hash = fresh.bytes_hash
                    and coalesce(forgotten.unit, fresh.unit) = fresh.unit
            ) as is_forgotten
        from added.entries as fresh
        -- A run whose report was deleted has not failed.
        where is_forgotten or (is_failed and entry_id in (select entry_id from lake.entries where not is_failed));

        create table outdated as
        select earlier.entry_id, earlier.record_id
        from lake.entries as earlier
        inner join added.replaced as replaced using (unit, location)
        where (earlier.is_failed or not replaced.only_failed)
            -- A dated record stays as history, unless this is the same date, or the same bytes, read anew.
            and (
                earlier.stamp is null
                or (earlier.unit, earlier.stamp) in (select (unit, stamp) from added.entries where stamp is not null)
                or (earlier.unit, earlier.bytes_hash) in (select (unit, bytes_hash) from added.entries)
            );

        create table dropped as
        select entry_id from outdated
        union
        select entry_id from added.entries where entry_id not in (select entry_id from refused)
            and entry_id in (select entry_id from lake.entries)
        union
        -- What a moved file left behind goes when the file is overwritten in its new place.
        select entry_id from lake.entries
        where record_id in (select record_id from outdated except select record_id from added.entries)
            and file in (select location from gone union all select location from lake.files where not is_present)
        union
        -- Labels end with their file, unless the results that they describe went too.
        select entry_id from lake.entries as config
        where format = 'benchhouse_config' and file in (select location from gone) and (
            not exists (
                from lake.entries as result
                where result.format != 'benchhouse_config'
                    and starts_with(result.file, regexp_replace(config.file, '[^/]*$', ''))
            ) or exists (
                from listing inner join lake.entries as result on listing.location = result.file
                where starts_with(listing.location, regexp_replace(config.file, '[^/]*$', ''))
            )
        );
    """)
    delete_entries(revision, "from dropped")
    delete_entries(revision, "select entry_id from refused", from_added=True)
    _update_files(revision)
    return revision.count("from refused where is_forgotten")


def _find_gone_files(revision: Revision, walked: list[str], unwalked: list[str]) -> None:
    revision.db.execute(f"""
        create table gone as
        from lake.files semi join (
            from unlisted where is_present and {under("location", walked)} and not {under("location", unwalked)}
        ) using (location)
    """)


def _meets_earlier_rows(revision: Revision) -> bool:
    """Mostly files are only added, and then no rule applies."""
    met = """
        select 1 from gone
        union all select 1 from lake.files semi join added.files using (location)
        union all select 1 from lake.forgotten semi join added.entries using (record_id)
        union all select 1 from lake.entries semi join (
            select unit from added.replaced union all select unit from added.entries
        ) using (unit)
    """
    return bool(revision.manifest.parts) and revision.count(met) > 0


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
        "select * replace (false as is_present) from gone "
        "where status = 'read' or location in (select file from lake.entries)",
    )
