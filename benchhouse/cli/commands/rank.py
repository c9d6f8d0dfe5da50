"""`rank`."""

from typing import Annotated, Literal

import typer

from benchhouse.answers.filters import Filters, parse_limits
from benchhouse.cli.options import FormatOption, HardwareOption, ModelOption, OutputOption, WarehouseOption, WorkOption
from benchhouse.warehouse.folder import Warehouse


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel="Ask questions")(rank)


def rank(
    what: Annotated[Literal["energy", "throughput"], typer.Argument(metavar="energy|throughput")],
    all_setups: Annotated[bool, typer.Option("--all", help="Show every setup, not only each model's best.")] = False,
    model: ModelOption = None,
    hardware: HardwareOption = None,
    work: WorkOption = None,
    most: Annotated[
        list[str] | None, typer.Option("--max", metavar="FIGURE=N", help="An upper limit, such as ttft_p99_s=500ms.")
    ] = None,
    least: Annotated[
        list[str] | None, typer.Option("--min", metavar="FIGURE=N", help="A lower limit, such as tokens_per_s=100.")
    ] = None,
    by: Annotated[
        str | None,
        typer.Option(metavar="FIGURE", help="Rank by this, such as gpu_j_per_token or cost_per_million_tokens."),
    ] = None,
    top: Annotated[int | None, typer.Option(metavar="N", min=1, help="Show the first N rows of each group.")] = None,
    output_format: FormatOption = None,
    output: OutputOption = None,
    warehouse: WarehouseOption = None,
) -> None:
    """Rank setups that did the same work, by least energy or most throughput.

    The least energy per token, with the first token in 500 ms for 99% of requests:

    benchhouse rank energy --by gpu_j_per_token --max ttft_p99_s=500ms
    """
    from benchhouse.answers.rank import limits_line, print_ranking, ranking, unranked_line
    from benchhouse.output import chosen_format, write_relation
    from benchhouse.output.terminal import say, warn
    from benchhouse.warehouse.database import reading_tables

    chosen = chosen_format(output_format, output)
    filters, limits = Filters(model, hardware, work), parse_limits(most, least)
    asked = [*([by] if by else []), *(limit.figure for limit in limits)]
    with reading_tables(Warehouse.at(warehouse)) as db:
        rows = ranking(db, what, all_setups=all_setups, filters=filters, limits=limits, by=by, top=top)
        tell = say
        if chosen != "table" or output is not None:
            write_relation(rows, chosen, output)
            tell = warn
        elif (any(filters) or asked) and not rows.limit(1).fetchall():
            say("No ranked setup passes these filters and limits.")
        else:
            print_ranking(rows, what, asked=asked)
            if not all_setups and rows.filter("group_size > 1").limit(1).fetchall():
                say("These are each model's best setups; --all shows the others.")
        for line in limits_line(db, what, filters, limits, by), None if any(filters) else unranked_line(db, what):
            if line:
                tell(line)
