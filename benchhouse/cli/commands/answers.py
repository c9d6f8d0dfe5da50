"""`frontier`, `scaling` and `changes`: each shows one mart."""

from typing import Annotated

import typer

from benchhouse.answers.filters import Filters
from benchhouse.cli.options import FormatOption, HardwareOption, ModelOption, OutputOption, WarehouseOption, WorkOption
from benchhouse.output import chosen_format, show_relation
from benchhouse.warehouse.folder import Warehouse


def register(app: typer.Typer) -> None:
    for command in (frontier, scaling, changes):
        app.command(rich_help_panel="Ask questions")(command)


def frontier(
    everything: Annotated[bool, typer.Option("--all", help="Show the other setups too, and what beats them.")] = False,
    model: ModelOption = None,
    hardware: HardwareOption = None,
    work: WorkOption = None,
    output_format: FormatOption = None,
    output: OutputOption = None,
    warehouse: WarehouseOption = None,
) -> None:
    """Show the setups that nothing beats on speed, latency and energy together."""
    from benchhouse.answers import frontier as answer
    from benchhouse.warehouse.database import reading_tables

    with reading_tables(Warehouse.at(warehouse)) as db:
        rows = answer.frontier(db, Filters(model, hardware, work), everything)
        show_relation(rows, answer.print_frontier, chosen_format(output_format, output), output)


def scaling(
    everything: Annotated[bool, typer.Option("--all", help="Show sweeps that give no advice too.")] = False,
    model: ModelOption = None,
    hardware: HardwareOption = None,
    work: WorkOption = None,
    output_format: FormatOption = None,
    output: OutputOption = None,
    warehouse: WarehouseOption = None,
) -> None:
    """Show tokens per second against batch size, and the smallest batch near the peak."""
    from benchhouse.answers import scaling as answer
    from benchhouse.warehouse.database import reading_tables

    with reading_tables(Warehouse.at(warehouse)) as db:
        rows = answer.sweeps(db, Filters(model, hardware, work), everything)
        show_relation(rows, answer.print_sweeps, chosen_format(output_format, output), output)


def changes(
    everything: Annotated[bool, typer.Option("--all", help="Show unchanged and inconclusive runs too.")] = False,
    model: ModelOption = None,
    hardware: HardwareOption = None,
    work: WorkOption = None,
    output_format: FormatOption = None,
    output: OutputOption = None,
    warehouse: WarehouseOption = None,
) -> None:
    """Show the runs that got worse or better than the run before them."""
    from benchhouse.answers import changes as answer
    from benchhouse.output.terminal import say, warn
    from benchhouse.warehouse.database import reading_tables

    filters = Filters(model, hardware, work)
    with reading_tables(Warehouse.at(warehouse)) as db:
        is_for_people = show_relation(
            answer.changes(db, filters, everything), answer.print_changes, chosen_format(output_format, output), output
        )
        (say if is_for_people else warn)(answer.changes_line(db, filters))
