"""Gives what the lake holds of a moved file its new place. From then on it is as if the file had always been there."""

from benchhouse_ingest.files import CONFIG_NAMES
from benchhouse_ingest.lake.manifest import Manifest, Source
from benchhouse_ingest.lake.revision import Revision
from benchhouse_ingest.updating.renames import find_renames, renamed


def relocate(revision: Revision, moves: dict[str, str]) -> None:
    if not moves:
        return
    db = revision.db
    renames = find_renames(revision, moves)
    # A benchhouse.yml that moves alone leaves its folder, and the runs that it described.
    places = {old: new for old, new in moves.items() if old.rpartition("/")[2] not in CONFIG_NAMES}
    if renames:
        absent = "select location from gone union select location from lake.files where not is_present"
        followers = {old: renamed(old, renames) for (old,) in db.sql(absent).fetchall()}
        places = {old: new for old, new in followers.items() if new != old} | places
    if not places:
        return
    revision.put("relocated", {"old": "text", "new": "text"}, places.items())
    _move_sources(revision.manifest, renames | places)
    db.execute("""
        create view new_places as
        select old as file, new, replaced.unit as new_unit
        from relocated left join (select distinct on (location) * from added.replaced) as replaced on new = location;

        create macro run_folder(file) as regexp_replace(folder_of(file), '/\\.hydra$', '');
        -- A bundle is named by its folder, two slashes, and its own name.
        create macro moved_unit(unit, new, new_unit) as coalesce(
            new_unit, run_folder(new) || nullif(regexp_extract(unit, '[^:](//[^/]+/[^/]*)$', 1), ''), new
        );
        create table moved_entries as
        select
            entry_id,
            moved_unit(unit, new, new_unit) as unit,
            if(location = file, new, run_folder(new)) as location,
            new as file,
            file as old
        from lake.entries inner join new_places using (file);
    """)
    number = revision.manifest.ingest_number
    revision.update("entries", "entry_id", f"select * exclude (old), {number} as ingest_number from moved_entries")
    _move_machine_folders(revision, renames)
    if revision.has("forgotten"):
        # Where a copy that was kept comes to the same place, that copy counts.
        revision.replace(
            "forgotten",
            """
            with places as (
                select *, new is not null and (
                    unit is null or (record_id, new) not in (select (record_id, file) from lake.entries)
                ) as follows
                from lake.forgotten left join new_places using (file)
            )
            select distinct * exclude (new, new_unit, follows) replace (
                if(follows, new, file) as file,
                if(follows and unit is not null, moved_unit(unit, new, new_unit), unit) as unit
            )
            from places
            """,
        )
    _move_files(revision)


def _move_machine_folders(revision: Revision, renames: dict[str, str]) -> None:
    revision.show("runs")
    rows = revision.db.sql("""
        select entry_id, machine_folder, folder_of(old), folder_of(file)
        from lake.runs inner join moved_entries using (entry_id)
        where machine_folder is not null and file not in (select location from added.files)
    """).fetchall()
    folders = [(entry, new if own == old else renamed(own, renames)) for entry, own, old, new in rows]
    revision.put("machine_folders", {"entry_id": "bigint", "machine_folder": "text"}, folders)
    revision.update("runs", "entry_id", "from machine_folders")


def _move_files(revision: Revision) -> None:
    """A file that is not at its new place either is gone from there."""
    revision.db.execute(f"""
        create table moved_files as
        select distinct on (new) files.* replace (
            new as location,
            false as is_present,
            if(is_present, {revision.manifest.ingest_number}, gone_number) as gone_number
        )
        from lake.files as files inner join relocated on location = old
        where new not in (select location from lake.files)
            and (status = 'read' or new in (select file from lake.entries))
        order by new, is_present desc, old;

        -- The other files of a run go with its main one.
        create table vacated as
        select old as location from relocated
        union
        select location from gone
        inner join (select distinct folder_of(old) as old, folder_of(new) as new from relocated)
            on folder_of(location) = old
        where new || '/' || name_of(location) in (select file from arrived)
            and location not in (select file from lake.entries);

        delete from gone where location in (from vacated)
    """)
    revision.replace("files", "from lake.files anti join vacated using (location) union all by name from moved_files")


def _move_sources(manifest: Manifest, places: dict[str, str]) -> None:
    """A renamed source keeps its labels, unless it is given others."""
    sources: dict[str, Source] = {source.location: source for source in manifest.sources}
    for source in manifest.sources:
        if source.is_missing and (new := renamed(source.location, places)) != source.location:
            del sources[source.location]
            if new in sources or source.labels:
                heir = sources.setdefault(new, Source(new, source.is_file))
                heir.labels = source.labels | heir.labels
    manifest.sources = list(sources.values())
