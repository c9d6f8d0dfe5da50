"""`demo`."""

from pathlib import Path
from typing import Annotated

import typer

from benchhouse.output.terminal import say
from benchhouse.warehouse.folder import Warehouse

_MADE_UP = "The numbers of these examples are made up."


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel="Start here")(demo)


def demo(
    warehouse: Annotated[Path, typer.Option("--warehouse", "-w", metavar="DIR", help="Where to build.")] = Path(
        "demo-warehouse"
    ),
) -> None:
    """Build the example files into ./demo-warehouse, print the headlines, and write the report."""
    from benchhouse.answers.predictions import print_predictions
    from benchhouse.answers.rank import print_ranking, ranking
    from benchhouse.cli.commands.build import load, report_tables
    from benchhouse.dbt_project import bundled_folder
    from benchhouse.report.writing import write_report
    from benchhouse.warehouse.database import reading_tables

    load(warehouse, [str(bundled_folder() / "examples")])
    say(f"\n{_MADE_UP}\n")
    with reading_tables(Warehouse.at(warehouse)) as db:
        for what in ("energy", "throughput"):
            most_models = f"""(
                select comparison_group from mart_{what}_ranking where rank_within_model = 1
                group by all order by count(*) desc, max(group_size) desc, comparison_group limit 1
            )"""
            print_ranking(ranking(db, what).filter(f"comparison_group = {most_models}"), what)
        print_predictions(db)
    say()
    report_tables(warehouse)
    page = warehouse / "report.html"
    write_report(Warehouse.at(warehouse), page, caution=_MADE_UP)
    say(f"\nThe report, with its charts, is in {page}")
