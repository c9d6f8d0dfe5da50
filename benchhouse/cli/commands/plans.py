"""`plans`."""

import typer

from benchhouse.cli.options import FormatOption, OutputOption, WarehouseOption
from benchhouse.warehouse.folder import Warehouse


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel="Ask questions")(plans)


def plans(output_format: FormatOption = None, output: OutputOption = None, warehouse: WarehouseOption = None) -> None:
    """Show the fastest split of layers over devices that each Alpa profile allows."""
    from benchhouse.answers.plans import print_plans
    from benchhouse.output import chosen_format, show_relation
    from benchhouse.warehouse.database import reading_tables

    chosen = chosen_format(output_format, output)
    with reading_tables(Warehouse.at(warehouse)) as db:
        show_relation(db.sql("from mart_pipeline_plans"), lambda _: print_plans(db), chosen, output)
