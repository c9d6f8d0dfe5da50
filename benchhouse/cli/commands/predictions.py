"""`predictions`."""

from typing import Annotated

import typer

from benchhouse.cli.options import FormatOption, OutputOption, WarehouseOption
from benchhouse.warehouse.folder import Warehouse


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel="Ask questions")(predictions)


def predictions(
    pairs: Annotated[bool, typer.Option("--pairs", help="List each prediction beside its measurement.")] = False,
    output_format: FormatOption = None,
    output: OutputOption = None,
    warehouse: WarehouseOption = None,
) -> None:
    """Show how far predicted time and memory were from what was measured."""
    from benchhouse.answers.predictions import print_predictions
    from benchhouse.output import chosen_format, show_relation
    from benchhouse.warehouse.database import reading_tables

    chosen = chosen_format(output_format, output)
    with reading_tables(Warehouse.at(warehouse)) as db:
        query = "from mart_prediction_error where error_pct is not null" if pairs else "from mart_prediction_summary"
        show_relation(db.sql(query), lambda _: print_predictions(db, pairs=pairs), chosen, output)
