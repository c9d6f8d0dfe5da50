"""`frontier`, `scaling`, `changes`, `plans` and `predictions`: each shows one mart."""

from typing import Annotated

import typer

from benchhouse.answers.filters import Filters
from benchhouse.cli.answering import give
from benchhouse.cli.filter_options import with_filters
from benchhouse.cli.options import FormatOption, OutputOption, WarehouseOption


def register(app: typer.Typer) -> None:
    for command in (frontier, scaling, changes, plans, predictions):
        app.command(rich_help_panel="Ask questions")(with_filters(command))


def frontier(
    filters: Filters,
    everything: Annotated[bool, typer.Option("--all", help="Show every setup, and what beats it.")] = False,
    output_format: FormatOption = None,
    output: OutputOption = None,
    warehouse: WarehouseOption = None,
) -> None:
    """Show the setups that nothing beats on speed, latency and energy together."""
    from benchhouse.answers import frontier as answer

    give(answer, filters, everything, output_format, output, warehouse)


def scaling(
    filters: Filters,
    everything: Annotated[
        bool, typer.Option("--all", help="Show every sweep, also those that give no advice.")
    ] = False,
    output_format: FormatOption = None,
    output: OutputOption = None,
    warehouse: WarehouseOption = None,
) -> None:
    """Show tokens per second against batch size, and the smallest batch near the peak."""
    from benchhouse.answers import scaling as answer

    give(answer, filters, everything, output_format, output, warehouse)


def changes(
    filters: Filters,
    everything: Annotated[
        bool, typer.Option("--all", help="Show every change, also unchanged and inconclusive runs.")
    ] = False,
    output_format: FormatOption = None,
    output: OutputOption = None,
    warehouse: WarehouseOption = None,
) -> None:
    """Show the runs that got worse or better than the run before them."""
    from benchhouse.answers import changes as answer

    give(answer, filters, everything, output_format, output, warehouse)


def plans(
    filters: Filters,
    output_format: FormatOption = None,
    output: OutputOption = None,
    warehouse: WarehouseOption = None,
) -> None:
    """Show the fastest split of layers over devices that each Alpa profile allows."""
    from benchhouse.answers import plans as answer

    give(answer, filters, False, output_format, output, warehouse)


def predictions(
    filters: Filters,
    pairs: Annotated[bool, typer.Option("--pairs", help="List each prediction beside its measurement.")] = False,
    output_format: FormatOption = None,
    output: OutputOption = None,
    warehouse: WarehouseOption = None,
) -> None:
    """Show how far predicted time and memory were from what was measured."""
    from benchhouse.answers import predictions as answer

    give(answer, filters, pairs, output_format, output, warehouse)
