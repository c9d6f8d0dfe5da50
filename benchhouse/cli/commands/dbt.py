"""`dbt`."""

import typer

from benchhouse.cli.options import WarehouseOption
from benchhouse.warehouse.folder import Warehouse


def register(app: typer.Typer) -> None:
    settings = {"allow_extra_args": True, "ignore_unknown_options": True}
    app.command(rich_help_panel="Load results", context_settings=settings, options_metavar="ARGS... [OPTIONS]")(dbt)


def dbt(context: typer.Context, warehouse: WarehouseOption = None) -> None:
    """Run a dbt command on the warehouse's models, such as `ls`, `test` or `build --select NAME`."""
    from benchhouse.building.build import Watcher, changing
    from benchhouse.building.user_models import run_dbt_command
    from benchhouse.output.terminal import warn

    place = Warehouse.at(warehouse)
    place.require_lake()
    with changing(place, Watcher(on_wait=warn)):
        status = run_dbt_command(place, context.args, warn)
    raise typer.Exit(status if status in (0, 2) else 1)
