"""The command line. It parses arguments, and leaves the work to the other packages."""

from benchhouse.cli.app import main

__all__ = ["main"]
