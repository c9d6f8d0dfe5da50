"""`rank`."""

from typing import Annotated, Literal

import typer

from benchhouse.options import FormatOption, OutputOption, WarehouseOption
from benchhouse.warehouse import Warehouse


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel="Ask questions")(rank)


def rank(
    what: Annotated[Literal["energy", "throughput"], typer.Argument(metavar="energy|throughput")],
    all_setups: Annotated[bool, typer.Option("--all", help="Show every setup, not only each model's best.")] = False,
    output_format: FormatOption = None,
    output: OutputOption = None,
    warehouse: WarehouseOption = None,
) -> None:
    """Rank setups that did the same work, by least energy or most throughput."""
    from benchhouse.database import open_database
    from benchhouse.output import chosen_format, write_relation
    from benchhouse.rankings import print_ranking, ranking, unranked_line
    from benchhouse.terminal import say, warn

    chosen = chosen_format(output_format, output)
    with open_database(Warehouse.at(warehouse)) as db:
        rows = ranking(db, what, all_setups=all_setups)
        if chosen == "table" and output is None:
            print_ranking(rows, what)
            tell = say
        else:
            write_relation(rows, chosen, output)
            tell = warn
        if line := unranked_line(db, what):
            tell(line)
