"""`compare`."""

import math
from typing import Annotated, Literal

import typer

from benchhouse.answers.filters import Filters
from benchhouse.cli.filter_options import with_filters
from benchhouse.cli.options import OutputOption, WarehouseOption
from benchhouse.warehouse.folder import Warehouse
from benchhouse_ingest.errors import BenchhouseError, UsageError
from benchhouse_ingest.parsing.labels import parse_labels

_SIDE = "A file, a folder, a scope, a commit or LABEL=VALUE."
_REGRESSION_STATUS = 3


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel="Ask questions")(with_filters(compare))


def compare(
    base: Annotated[str, typer.Argument(metavar="BASE", help=_SIDE)],
    new: Annotated[str, typer.Argument(metavar="NEW", help=_SIDE)],
    filters: Filters,
    threshold: Annotated[
        str | None, typer.Option(metavar="PERCENT", help="The smallest change that matters. By default 2%.")
    ] = None,
    fail_on_regression: Annotated[
        bool, typer.Option("--fail-on-regression", help="Exit with status 3 if anything got worse.")
    ] = False,
    label: Annotated[
        list[str] | None,
        typer.Option("--label", "-l", metavar="KEY=VALUE", help="Say what the files of both sides do not."),
    ] = None,
    output_format: Annotated[
        Literal["table", "markdown", "json", "csv"] | None,
        typer.Option("--format", "-f", help="By default what the name of --output says, or else table."),
    ] = None,
    output: OutputOption = None,
    warehouse: WarehouseOption = None,
) -> None:
    """Say what got better or worse from BASE to NEW. Files and folders need no warehouse."""
    from benchhouse.answers.compare import result
    from benchhouse.answers.compare.sides import load_sides
    from benchhouse.answers.compare.text import headline, write_comparison
    from benchhouse.output import chosen_format, text_output, write_rows
    from benchhouse.output.terminal import warn

    threshold_pct = None if threshold is None else _percent(threshold)
    chosen = chosen_format(output_format, output)
    if chosen == "parquet":
        raise UsageError("compare writes a table, Markdown, JSON or CSV, but not Parquet")
    sides = load_sides([base, new], Warehouse.at(warehouse), parse_labels(label), filters)
    comparison = result.compare(sides[0], sides[1], threshold_pct)
    with text_output(output) as stream:
        if chosen in ("table", "markdown"):
            write_comparison(comparison, stream, is_markdown=chosen == "markdown")
        else:
            write_rows(result.COLUMNS, comparison.rows(), chosen, stream)
    if not comparison.changes:
        empty = next((side.name for side in sides if not side.measures), None)
        passing = f" that passes {filters.in_words()}" if any(filters) else ""
        cause = "no measurement has the same model, work and shared settings on both sides"
        cause += ". If the files name one model in two ways, give --label model=NAME"
        raise BenchhouseError(
            f"nothing to compare: {f'{empty} has no good run with a measurement{passing}' if empty else cause}"
        )
    if output or chosen in ("json", "csv"):
        warn(headline(comparison))
    if fail_on_regression and any(row["verdict"] == "regression" for row in comparison.changes):
        raise typer.Exit(_REGRESSION_STATUS)


def _percent(text: str) -> float:
    try:
        percent = float(text.strip().removesuffix("%"))
    except ValueError:
        percent = math.nan
    if not 0 <= percent < math.inf:
        raise UsageError(f"--threshold is a percentage, such as 5 or 0.5%, not {text!r}")
    return percent
