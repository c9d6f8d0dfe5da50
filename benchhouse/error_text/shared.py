"""A warehouse's errors, as they may leave the machine."""

import re
from collections import Counter

import duckdb

from benchhouse.error_text.files import file_message_in_short
from benchhouse.error_text.runs import run_error_in_short
from benchhouse.output.wording import count_of
from benchhouse_ingest.parsing.privacy.secrets import without_likely_secrets

COLUMNS = ("error", "message")  # those of our tables that may quote a user's file


class SharedErrors:
    """Gives each error in short or, with `keep_text`, masked. `counted` is SQL for the runs that are shared."""

    def __init__(self, db: duckdb.DuckDBPyConnection, *, keep_text: bool, counted: str = "true") -> None:
        self.keep_text = keep_text
        self.short_forms: dict[str, str] = {}  # of each error that is not in our own words already
        self._holders: Counter[str] = Counter()  # how many runs and files have it
        self._met: set[str] = set()
        for in_short, query in (
            (file_message_in_short, "select message as text, count(*) from source_files"),
            (run_error_in_short, f"select error as text, count(*) filter ({counted}) from dim_runs"),
        ):
            for text, holders in db.sql(f"{query} where text is not null group by text order by text").fetchall():
                if (short := in_short(text)) != text:
                    self.short_forms[text] = short
                    self._holders[text] += holders

    def cell(self, text: str) -> str:
        """For a cell of `COLUMNS`: an error, or a finding that ends with one after a colon."""
        for start in (0, *(colon.end() for colon in re.finditer(": ", text))):
            if (error := text[start:]) in self.short_forms:
                return text[:start] + self.replacement(error, error)
        return text

    def replacement(self, text: str, error: str) -> str:
        """What leaves in the place of a text that holds the error, or a part of it."""
        if self.keep_text:
            return without_likely_secrets(text)
        short = self.short_forms.get(error) or run_error_in_short(error)
        if short != text:
            self._met.add(error)
        return short

    @property
    def note(self) -> str:
        """Says how many errors were shortened so far, if any."""
        count = sum(self._holders[error] or 1 for error in self._met)
        if not count:
            return ""
        return (
            f"{count_of(count, 'error')} {'was' if count == 1 else 'were'} shortened to class and cause, as the text "
            "of an error may hold a secret. --keep-error-text keeps the text, masked."
        )
