"""Finds the errors that a user's own table has copied, whole or in part."""

import re
from collections import defaultdict

import duckdb

from benchhouse.error_text.shared import SharedErrors

# Such a column may hold errors that the warehouse never had, or no longer has.
_ERROR_COLUMN = re.compile(r"(?i)(?:\w+_)?(?:error|exception|traceback|stderr)s?(?:_(?:text|message|msg|line))?")
_FIGURE = re.compile(r"[\d\s.,eE%±+-]*[a-zA-Z]{0,3}")  # an `error` may be a deviation, too
_WORD = re.compile(r"\w+(?:[.-]\w+)*")
_PIECE = 8  # characters
_QUOTE = 20  # so many in a row are a quotation
_SHORTEST_CELL = 12  # or all of a cell, unless it is so short that it may agree by chance
_PUBLIC_TEXT = """
    select distinct lower(unnest(
        [format, task, model, hardware, source_name, source_path, config_name, settings::varchar, labels::varchar]
    ))
    from dim_runs
"""


class CopiedErrors:
    def __init__(self, db: duckdb.DuckDBPyConnection, errors: SharedErrors) -> None:
        self._errors = errors
        self._public = {word for (text,) in db.sql(_PUBLIC_TEXT).fetchall() for word in _WORD.findall(text or "")}
        self._known = {error.lower(): error for error in errors.short_forms}
        self._by_start: dict[str, list[str]] = defaultdict(list)
        self._pieces: set[str] = set()
        for lower in self._known:
            self._by_start[lower[:_PIECE]].append(lower)
            self._pieces.update(_pieces(lower), _pieces(self._private(lower)))

    def is_error(self, text: str, column: str) -> bool:
        """Whether all of the text is one."""
        return text.lower() in self._known or bool(_ERROR_COLUMN.fullmatch(column) and not _FIGURE.fullmatch(text))

    def cell(self, text: str, column: str) -> str:
        """A cell that quotes an error is replaced as a whole."""
        lower = text.lower()
        starts = {lower[:_PIECE], *_pieces(lower)}
        if whole := [error for start in starts for error in self._by_start.get(start, ()) if error in lower]:
            return self._errors.replacement(text, self._known[max(sorted(whole), key=len)])
        if self.is_error(text, column) or self._quotes(_pieces(self._private(lower))):
            return self._errors.replacement(text, text)
        return text

    def _private(self, lower: str) -> str:
        """An error may name a model, which does not make every cell with that name a quotation."""
        return _WORD.sub(lambda word: "\0" if word[0] in self._public else word[0], lower)

    def _quotes(self, pieces: list[str]) -> bool:
        needed = min(_QUOTE - _PIECE + 1, max(len(pieces), _SHORTEST_CELL - _PIECE + 1))
        return "1" * needed in "".join("1" if piece in self._pieces else "0" for piece in pieces)


def _pieces(text: str) -> list[str]:
    return [text[start : start + _PIECE] for start in range(len(text) - _PIECE + 1)]
