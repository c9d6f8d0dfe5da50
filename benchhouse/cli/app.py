"""Each module of `commands` adds its commands, and imports what is slow only when they run."""

import importlib
import os
import pkgutil
import sys

import typer

from benchhouse.cli import commands
from benchhouse.output.terminal import warn
from benchhouse_ingest.errors import BenchhouseError, UsageError
from benchhouse_ingest.reading.process import avoid_data_frames, collect_rarely

_PANELS = ("Start here", "Load results", "Ask questions", "Share results", "Run experiments")


def create_app() -> typer.Typer:
    app = typer.Typer(
        help="The warehouse for machine-learning benchmark results. Start with `benchhouse demo`.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}").register(app)
    app.registered_commands.sort(key=lambda command: _PANELS.index(str(command.rich_help_panel)))
    return app


def main() -> None:
    avoid_data_frames()
    collect_rarely()
    try:
        create_app()(prog_name="benchhouse")
    except BenchhouseError as error:
        warn(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # `| head` has seen enough
    except OSError as error:
        warn(f"Error: {error.strerror or error}{f': {error.filename}' if error.filename else ''}")
        sys.exit(1)
