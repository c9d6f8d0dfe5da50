"""`dbt`."""

import typer

from benchhouse.options import WarehouseOption
from benchhouse.warehouse import Warehouse


def register(app: typer.Typer) -> None:
    settings = {"allow_extra_args": True, "ignore_unknown_options": True}
    app.command(rich_help_panel="Load results", context_settings=settings, options_metavar="ARGS... [OPTIONS]")(dbt)


def dbt(context: typer.Context, warehouse: WarehouseOption = None) -> None:
    """Run a dbt command on the warehouse's models, such as `ls`, `test` or `build --select NAME`."""
    from benchhouse.pipeline import Watcher, changing
    from benchhouse.terminal import warn
    from benchhouse.user_models import run_dbt_command

    place = Warehouse.at(warehouse)
    place.require_lake()
    with changing(place, Watcher(on_wait=warn)):
        status = run_dbt_command(place, context.args)
    raise typer.Exit(status if status in (0, 2) else 1)
