"""`status` and `formats`."""

import typer

from benchhouse.cli.options import FormatOption, OutputOption, WarehouseOption
from benchhouse.output.terminal import say
from benchhouse.warehouse.folder import Warehouse

_REJECTIONS_SHOWN = 10


def register(app: typer.Typer) -> None:
    for command in (status, formats):
        app.command(rich_help_panel="Load results")(command)


def status(warehouse: WarehouseOption = None) -> None:
    """Show the sources, what was read from them, and whether the tables are up to date."""
    from benchhouse.building.last_build import is_behind
    from benchhouse.building.reading import reading_tables
    from benchhouse.cli.messages import runs_and_findings
    from benchhouse.output import print_groups
    from benchhouse.output.wording import short_path
    from benchhouse_ingest.lake.manifest import load_manifest
    from benchhouse_ingest.sources.given import is_missing

    place = Warehouse.at(warehouse)
    place.require_lake()
    manifest = load_manifest(place.lake)
    say(f"Warehouse {place.folder}, lake format {manifest.format_version}\n")
    sources = [
        (
            "Sources",
            short_path(source.location),
            ", ".join(f"{key}={label.value}" for key, label in source.labels.items()) or None,
            source.revision,
            "gone; its runs stay" if is_missing(source) else None,
        )
        for source in manifest.sources
    ]
    print_groups(["", "source", "labels", "revision", "state"], sources)
    if place.database.exists():
        with reading_tables(place) as db:
            for query in (_BY_FORMAT, _REJECTED, _FINDINGS):
                relation = db.sql(query)
                print_groups(relation.columns, relation.fetchall())
            say(runs_and_findings(db))
    if is_behind(place):
        say("The lake or a model has changed since the last `benchhouse build`.")


_BY_FORMAT = """
    select 'Files and runs', coalesce(format, '(no known format)') as format, read, rejected, skipped, runs, failed
    from (
        select
            format,
            nullif(count(*) filter (status = 'read'), 0) as read,
            nullif(count(*) filter (status = 'rejected'), 0) as rejected,
            nullif(count(*) filter (status = 'skipped'), 0) as skipped
        from source_files group by format
    ) as files
    left join (
        select format, count(*) as runs, nullif(count(*) filter (status = 'failed'), 0) as failed
        from dim_runs group by format
    ) as runs using (format)
    order by files.format
"""
_REJECTED = f"""
    select 'Rejected files' || if(count(*) over () > {_REJECTIONS_SHOWN}, ' (the rest are in source_files)', ''),
        path, message
    from source_files where status = 'rejected' order by path limit {_REJECTIONS_SHOWN}
"""
_FINDINGS = """
    select 'Findings', check_name as check, severity, count(*) as findings
    from mart_findings group by check_name, severity order by severity = 'info', severity, check_name
"""


def formats(output_format: FormatOption = None, output: OutputOption = None) -> None:
    """List the formats that are read."""
    import duckdb

    from benchhouse.output import chosen_format, write_relation
    from benchhouse_ingest.readers import all_readers

    readers = sorted(all_readers(), key=lambda reader: reader.format)
    db = duckdb.connect()
    listed = db.sql(
        "select unnest($formats) as format, unnest($descriptions) as files",
        params={
            "formats": [reader.format for reader in readers],
            "descriptions": [reader.description for reader in readers],
        },
    )
    write_relation(listed, chosen_format(output_format, output), output)
