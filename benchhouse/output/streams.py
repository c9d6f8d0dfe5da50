"""Standard output and error for the command line: they take any character, and their reader may leave early."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO, cast


class _Stream:
    """Drops what comes after `| head` has seen enough, so that a command still does its work and gives its status."""

    def __init__(self, stream: Any) -> None:
        stream.reconfigure(errors="backslashreplace")
        self._stream = stream
        self.has_reader = True

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        self._send(self._stream.write, text)
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.write(line)

    def flush(self) -> None:
        self._send(self._stream.flush)

    def _send(self, method: Callable[..., object], *arguments: str) -> None:
        try:
            method(*arguments)
        except OSError as error:
            self.has_reader = False
            with open(os.devnull, "wb") as nowhere:  # or what is buffered would fail again when Python exits
                os.dup2(nowhere.fileno(), self._stream.fileno())
            if not isinstance(error, BrokenPipeError):
                raise


@contextmanager
def standard_streams() -> Iterator[None]:
    with ExitStack() as stack:
        for stream, redirect in (sys.stdout, redirect_stdout), (sys.stderr, redirect_stderr):
            # Python has None for a stream that the shell closed.
            opened = stream or stack.enter_context(open(os.devnull, "w"))
            stack.enter_context(redirect(cast(TextIO, _Stream(opened))))
        yield


def has_reader(stream: TextIO) -> bool:
    return not isinstance(stream, _Stream) or stream.has_reader
