"""Errors that are shown as a plain message, with no traceback."""


class BenchhouseError(Exception):
    """The work could not be done. The message says why, and what to do."""


class UsageError(BenchhouseError):
    """An argument is wrong."""


class ReadError(BenchhouseError):
    """A file is in one of our formats, but cannot be read."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause if line is None else f"line {line}: {cause}")
