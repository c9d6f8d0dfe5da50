"""What narrows an answer to some models, hardware, work or settings."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, NamedTuple

from benchhouse.answers.keys import Keys
from benchhouse_ingest.errors import UsageError
from benchhouse_ingest.sql import sql_text

if TYPE_CHECKING:
    import duckdb

# The names of a run that each option searches: as written, and resolved.
_NAMES = {
    "model": ("model", "concat_ws(' ', base_model, quantization)"),
    "hardware": ("hardware", "device_id", "device_family"),
}


class Filters(NamedTuple):
    """A row passes with any of the models, any of the hardware, all words about its work, and a value of each key."""

    models: Sequence[str] = ()
    hardware: Sequence[str] = ()
    work: Sequence[str] = ()
    where: Sequence[tuple[str, str]] = ()

    def condition(
        self,
        db: "duckdb.DuckDBPyConnection",
        rows: str,
        work: str = "null",
        *,
        columns: Collection[str] | None = None,
        run: str = "run_id",
        skips_unknown_keys: bool = False,
    ) -> str:
        """SQL for whether a row of the table `rows` passes. Its column `run` names its run.

        `work` is SQL that describes the row's work. If `rows` is only a name in the query, give the `columns` of it
        that a key may name. Of the tables, only internal.int_runs and internal.int_setting_roles must exist.
        """
        if not any(self):
            return "true"
        own = db.sql(f"from {rows}").columns if columns is None else columns

        def of_run(tests: Sequence[str]) -> str:
            return f"{rows}.{run} in (select run_id from internal.int_runs where {' or '.join(tests)})"

        # Each is a list of tests, of which one must hold.
        needs = [[_holds(work, text), of_run([_holds("concat_ws('; ', format, task)", text)])] for text in self.work]
        for column, texts in ("model", self.models), ("hardware", self.hardware):
            if texts:
                written = [_holds(f"{rows}.{column}", text) for text in texts if column in own]
                tests = [_holds(name, text) for name in _NAMES[column] for text in texts]
                if skips_unknown_keys:  # a run that died before it said may be of any
                    tests.append(f"(status = 'failed' and concat({', '.join(_NAMES[column])}) = '')")
                needs.append([*written, of_run(tests)])
        if self.where:
            keys = Keys(db, own)
            for key in dict.fromkeys(key for key, _ in self.where):
                if keys.knows(key) or not skips_unknown_keys:
                    values = [value for name, value in self.where if name == key]
                    needs.append([keys.has_value(rows, run, key, values)])
        return f"coalesce({' and '.join('(' + ' or '.join(tests) + ')' for tests in needs) or 'true'}, false)"

    def in_words(self) -> str:
        given = {"model": self.models, "hardware": self.hardware, "work": self.work, "where": map("=".join, self.where)}
        return " ".join(f"--{option} {text}" for option, texts in given.items() for text in texts)


def parse_where(given: Sequence[str]) -> list[tuple[str, str]]:
    pairs = [text.partition("=") for text in given]
    for text, (key, equals, value) in zip(given, pairs, strict=True):
        if not equals or not key.strip() or key.strip()[-1] in "!<>" or value.startswith("="):
            raise UsageError(f"--where takes KEY=VALUE, such as batch_size=8, not {text!r}")
    return [(key.strip().lower(), value.strip()) for key, _, value in pairs]


def _holds(expression: str, text: str) -> str:
    """Titles show text_generation as text generation, and either finds it."""
    whole, part = (f"translate(lower({sql}::varchar), '_-', '  ')" for sql in (f"({expression})", sql_text(text)))
    return f"contains({whole}, {part})"
