"""`report`."""

from pathlib import Path
from typing import Annotated

import typer

from benchhouse.answers.filters import Filters
from benchhouse.cli.filter_options import with_filters
from benchhouse.cli.options import KeepErrorTextOption, WarehouseOption
from benchhouse.output.terminal import say, warn
from benchhouse.warehouse.folder import Warehouse
from benchhouse_ingest.errors import UsageError


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel="Share results")(with_filters(report))


def report(
    filters: Filters,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The page to write.")] = Path(
        "report.html"
    ),
    figures: Annotated[
        Path | None, typer.Option("--figures", metavar="DIR", help="Also save each chart there, as SVG and PNG.")
    ] = None,
    keep_error_text: KeepErrorTextOption = False,
    warehouse: WarehouseOption = None,
) -> None:
    """Write the findings, rankings and charts as one HTML file that works offline."""
    place = Warehouse.at(warehouse)
    if output.is_dir():
        raise UsageError(f"--output names a folder. Give a file, such as {output / 'report.html'}")
    if output.suffix.lower() in (".pdf", ".png", ".svg", ".md", ".csv", ".json", ".parquet"):
        raise UsageError(f"the report is HTML, not {output.suffix}. For the charts as SVG and PNG, use --figures DIR")
    if figures and (figures.is_file() or figures.resolve() == output.resolve()):
        raise UsageError(f"--figures needs a folder, and {figures} is a file")

    from benchhouse.output.files import is_stream
    from benchhouse.output.wording import count_of
    from benchhouse.report.writing import write_report

    saved = write_report(place, output, figures, filters=filters, keep_error_text=keep_error_text, tell=warn)
    tell = warn if is_stream(output) else say  # the page itself may have gone to standard output
    tell(f"Wrote the report to {output}")
    if figures:
        tell(f"Saved {count_of(saved, 'chart')} in {figures}, as SVG and PNG")
