"""Finds the files that `tables:` entries name. For that, changed benchhouse.yml files are read before all others."""

import pyarrow as pa
import pyarrow.parquet as pq

from benchhouse_ingest.files import CONFIG_NAMES
from benchhouse_ingest.lake.revision import Revision
from benchhouse_ingest.lake.views import scan
from benchhouse_ingest.readers import all_readers, signature
from benchhouse_ingest.reading.batches import PendingFile
from benchhouse_ingest.reading.rows import read_batch
from benchhouse_ingest.sql import sql_text


def find_mapped_files(revision: Revision, configs: list[PendingFile]) -> None:
    """From the view `listing` and the benchhouse.yml files in it, make the tables `mappings` and `mapped`."""
    db = revision.db
    if not configs:
        db.execute("""
            create table mappings (file varchar, pattern varchar);
            create table mapped (location varchar, patterns struct(file varchar, pattern varchar)[], mappings varchar)
        """)
        return
    is_config = f"name in ({', '.join(map(sql_text, CONFIG_NAMES))})"
    current = ", ".join(sql_text(signature(reader)) for reader in all_readers())
    revision.show("table_mappings")
    db.execute(f"""
        create table mappings as
        select entries.file, mappings.* exclude (entry_id)
        from lake.table_mappings as mappings inner join lake.entries as entries using (entry_id)
        where entries.file in (select location from listing where {is_config})
    """)
    changed = db.sql(f"""
        select distinct folder, name
        from listing anti join (from lake.files where read_with in ({current})) using (location, size_bytes, stamp)
        where {is_config} order by all
    """).fetchall()
    by_place = {(config.folder, config.name): config for config in configs}
    _replace_mappings(revision, read_batch([by_place[place] for place in changed], 0))
    db.execute(f"""
        create table mapped as
        select location, list(distinct pattern) as patterns,
            '[' || string_agg(distinct mapping, ',' order by mapping) || ']' as mappings
        from (
            select listing.location, mappings.mapping, struct_pack(mappings.file, mappings.pattern) as pattern
            from (select *, regexp_replace(file, '[^/]*$', '') as folder from mappings) as mappings
            inner join listing on starts_with(listing.location, mappings.folder)
            where not {is_config} and regexp_matches(substr(listing.location, length(mappings.folder) + 1), path_regex)
            qualify length(mappings.folder) = max(length(mappings.folder)) over (partition by listing.location)
        )
        group by location
    """)


def _replace_mappings(revision: Revision, batch: dict[str, pa.RecordBatch]) -> None:
    def stored(dataset: str) -> str:
        # DuckDB could read the batch itself, but would first import much more of Arrow.
        path = revision.scratch / f"fresh-{dataset}.parquet"
        with path.open("wb") as stream:
            pq.write_table(pa.Table.from_batches([batch[dataset]]), stream)
        return scan([path])

    if "entries" not in batch:
        return
    entries = stored("entries")
    revision.db.execute(f"delete from mappings where file in (select file from {entries})")
    if "table_mappings" in batch:
        revision.db.execute(f"""
            insert into mappings by name
            select file, fresh.* exclude (entry_id)
            from {stored("table_mappings")} as fresh inner join {entries} using (entry_id)
        """)


def unused_patterns(revision: Revision, within: str) -> list[tuple[str, str]]:
    """Notes on the patterns that name no file, in the benchhouse.yml files that the SQL `within` picks."""
    return revision.db.sql(f"""
        select distinct file, 'under tables, no file matches ' || pattern
        from mappings anti join (select unnest(patterns, max_depth := 2) from mapped) using (file, pattern)
        where {within} order by all
    """).fetchall()
