"""`frontier`, `scaling` and `changes`: each shows one mart."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from benchhouse.filters import Filters, HardwareOption, ModelOption, WorkOption
from benchhouse.options import FormatOption, OutputFormat, OutputOption, WarehouseOption
from benchhouse.warehouse import Warehouse

if TYPE_CHECKING:
    import duckdb


def register(app: typer.Typer) -> None:
    for command in (frontier, scaling, changes):
        app.command(rich_help_panel="Ask questions")(command)


def _show(
    rows: "duckdb.DuckDBPyRelation",
    print_table: Callable[["duckdb.DuckDBPyRelation"], None],
    output_format: OutputFormat | None,
    output: Path | None,
) -> bool:
    """Returns whether the rows were printed for people."""
    from benchhouse.output import chosen_format, write_relation

    chosen = chosen_format(output_format, output)
    if is_for_people := chosen == "table" and output is None:
        print_table(rows)
    else:
        write_relation(rows, chosen, output)
    return is_for_people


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
    from benchhouse import answers
    from benchhouse.database import open_database

    with open_database(Warehouse.at(warehouse)) as db:
        rows = answers.frontier(db, Filters(model, hardware, work), everything)
        _show(rows, answers.print_frontier, output_format, output)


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
    from benchhouse import answers
    from benchhouse.database import open_database

    with open_database(Warehouse.at(warehouse)) as db:
        rows = answers.sweeps(db, Filters(model, hardware, work), everything)
        _show(rows, answers.print_sweeps, output_format, output)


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
    from benchhouse import answers
    from benchhouse.database import open_database
    from benchhouse.terminal import say, warn

    filters = Filters(model, hardware, work)
    with open_database(Warehouse.at(warehouse)) as db:
        is_for_people = _show(answers.changes(db, filters, everything), answers.print_changes, output_format, output)
        (say if is_for_people else warn)(answers.changes_line(db, filters))
