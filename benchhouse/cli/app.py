"""Each module of `commands` adds its commands, and imports what is slow only when they run."""

import importlib
import pkgutil
import sys

import typer

from benchhouse.cli import commands
from benchhouse.cli.checks import CheckedCommand
from benchhouse.output.streams import standard_streams
from benchhouse.output.terminal import warn
from benchhouse_ingest.errors import BenchhouseError, UsageError
from benchhouse_ingest.parsing.arguments import require_utf8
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
    _check_commands(app)
    return app


def _check_commands(app: typer.Typer) -> None:
    for command in app.registered_commands:
        command.cls = CheckedCommand
    for group in app.registered_groups:
        assert group.typer_instance is not None
        _check_commands(group.typer_instance)


def main() -> None:
    avoid_data_frames()
    collect_rarely()
    with standard_streams():
        try:
            _run()
        except BenchhouseError as error:
            warn(f"Error: {error}")
            sys.exit(2 if isinstance(error, UsageError) else 1)
        except OSError as error:
            warn(f"Error: {error.strerror or error}{f': {error.filename}' if error.filename else ''}")
            sys.exit(1)


def _run() -> None:
    for argument in sys.argv[1:]:
        require_utf8(argument)
    try:
        create_app()(prog_name="benchhouse")
    finally:
        sys.stdout.flush()  # a full disk is an error of ours only before Python exits
