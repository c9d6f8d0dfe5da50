"""Messages and progress. They go to standard error; results go to standard output."""

import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from benchhouse_ingest.outcome import Progress

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_SECONDS_BETWEEN_LINES = 5


def printable(text: str) -> str:
    """Names come from files, and must not steer the terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def say(text: str = "") -> None:
    print(printable(text), flush=True)


def warn(text: str = "") -> None:
    print(printable(text), file=sys.stderr, flush=True)


@contextmanager
def interruptible() -> Iterator[None]:
    """DuckDB turns Ctrl-C during a query into an error. This turns it back."""
    try:
        yield
    except RuntimeError as error:
        if str(error) == "Query interrupted":
            raise KeyboardInterrupt from None
        raise


@contextmanager
def showing_progress() -> Iterator["Progress"]:
    """A bar on a terminal. In a log, a line now and then."""
    try:
        with _progress() as update, interruptible():
            yield update
    except KeyboardInterrupt:
        warn("Interrupted. Nothing stored was lost, and `benchhouse build` takes up what is left.")
        sys.exit(1)


@contextmanager
def _progress() -> Iterator["Progress"]:
    if not sys.stderr.isatty():
        yield _LogProgress()
        return
    from rich import progress
    from rich.console import Console

    columns = progress.TextColumn("{task.description}"), progress.BarColumn(), progress.MofNCompleteColumn()
    with progress.Progress(*columns, progress.TimeElapsedColumn(), console=Console(stderr=True), transient=True) as bar:
        tasks: dict[str, progress.TaskID] = {}

        def update(step: str, done: int, total: int | None) -> None:
            if step not in tasks:
                for earlier in tasks.values():
                    bar.update(earlier, visible=False)
                tasks[step] = bar.add_task(step, total=total)
            bar.update(tasks[step], completed=done, total=total)

        yield update


class _LogProgress:
    def __init__(self) -> None:
        self._last = time.monotonic()

    def __call__(self, step: str, done: int, total: int | None) -> None:
        if time.monotonic() - self._last >= _SECONDS_BETWEEN_LINES:
            self._last = time.monotonic()
            warn(f"{step}: {done:,}" + (f" of {total:,}" if total else ""))
