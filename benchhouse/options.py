"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from benchhouse_ingest.errors import UsageError

OutputFormat = Literal["table", "csv", "json", "markdown", "parquet"]

WarehouseOption = Annotated[
    Path | None,
    typer.Option("--warehouse", "-w", metavar="DIR", help="By default BENCHHOUSE_WAREHOUSE, or else ./warehouse."),
]
FormatOption = Annotated[
    OutputFormat | None,
    typer.Option("--format", "-f", help="By default what the name of --output says, or else table."),
]
OutputOption = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to this file, not to standard output.")
]


def parse_labels(given: list[str] | None) -> dict[str, str]:
    labels = {}
    for label in given or []:
        key, equals, value = label.partition("=")
        if not equals:
            raise UsageError(f"a label is KEY=VALUE, such as hardware=A100, not {label!r}")
        labels[key] = value
    return labels
