"""Finds the files that `tables:` entries name. For that, changed benchhouse.yml files are read before all others."""

import pyarrow as pa

from benchhouse_ingest.batches import PendingFile, read_batch
from benchhouse_ingest.lake.revision import Revision
from benchhouse_ingest.lake.views import sql_text
from benchhouse_ingest.readers import all_readers, signature
from benchhouse_ingest.walk import CONFIG_NAMES


def find_mapped_files(revision: Revision) -> None:
    """From the view `listing`, make the tables `mappings` and `mapped`."""
    is_config = f"name in ({', '.join(map(sql_text, CONFIG_NAMES))})"
    current = ", ".join(sql_text(signature(reader)) for reader in all_readers())
    db = revision.db
    db.execute(f"""
        create table mappings as
        select entries.file, mappings.* exclude (entry_id)
        from lake.table_mappings as mappings inner join lake.entries as entries using (entry_id)
        where entries.file in (select location from listing where {is_config})
    """)
    changed = db.sql(f"""
        select distinct folder, bundle, name, path, size_bytes, stamp, problem, false, null
        from listing anti join (from lake.files where read_with in ({current})) using (location, size_bytes, stamp)
        where {is_config} order by all
    """).fetchall()
    _replace_mappings(revision, read_batch([PendingFile(*file) for file in changed], 0))
    db.execute(f"""
        create table mapped as
        select location, list(distinct pattern) as patterns,
            '[' || string_agg(distinct mapping, ',' order by mapping) || ']' as mappings
        from (
            select listing.location, mappings.mapping, (mappings.file, mappings.pattern) as pattern
            from (select *, regexp_replace(file, '[^/]*$', '') as folder from mappings) as mappings
            inner join listing on starts_with(listing.location, mappings.folder)
            where not {is_config} and regexp_matches(substr(listing.location, length(mappings.folder) + 1), path_regex)
            qualify length(mappings.folder) = max(length(mappings.folder)) over (partition by listing.location)
        )
        group by location
    """)


def _replace_mappings(revision: Revision, batch: dict[str, pa.RecordBatch]) -> None:
    if "entries" not in batch:
        return
    revision.db.register("fresh_entries", batch["entries"])
    revision.db.execute("delete from mappings where file in (select file from fresh_entries)")
    if "table_mappings" in batch:
        revision.db.register("fresh_mappings", batch["table_mappings"])
        revision.db.execute("""
            insert into mappings by name
            select file, fresh_mappings.* exclude (entry_id)
            from fresh_mappings inner join fresh_entries using (entry_id)
        """)


def unused_patterns(revision: Revision, within: str) -> list[tuple[str, str]]:
    """Notes on the patterns that name no file, in the benchhouse.yml files that the SQL `within` picks."""
    return revision.db.sql(f"""
        select distinct file, 'under tables, no file matches ' || pattern from mappings
        where {within} and (file, pattern) not in (select unnest(patterns) from mapped) order by all
    """).fetchall()
