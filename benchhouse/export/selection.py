"""Narrows an export to some runs."""

from collections import defaultdict
from collections.abc import Sequence

import duckdb

from benchhouse_ingest.errors import BenchhouseError, UsageError
from benchhouse_ingest.parsing.labels import LABEL_COLUMNS, label_key, parse_labels
from benchhouse_ingest.sources.given import absolute
from benchhouse_ingest.sql import sql_name, sql_text

_SHARED_KEYS = ("series_id", "scope_id", "machine_id")
_SUMMARY_KEYS = ("study", "predictor", "model_family", "hardware", "metric")


class Selection:
    """Runs from any of the sources, with each of the labels. A key that is given twice takes either value."""

    def __init__(self, db: duckdb.DuckDBPyConnection, sources: Sequence[str], labels: Sequence[str]) -> None:
        self._db = db
        self.is_narrowed = bool(sources or labels)
        if not self.is_narrowed:
            return
        by_key = defaultdict(list)
        by_key["--source"] = [self._checked(_from_source(source), f"--source {source}") for source in sources]
        for label in labels:
            ((key, value),) = parse_labels([label]).items()
            by_key[label_key(key)].append(self._checked(_labelled(label_key(key), value.strip()), f"--label {label}"))
        condition = " and ".join(f"({' or '.join(choices)})" for choices in by_key.values() if choices)
        db.execute(f"""
            create temp table chosen_runs as
            select run_id, {", ".join(_SHARED_KEYS)} from dim_runs
            where {self._checked(condition, "all of --source and --label at once")}
        """)

    def _checked(self, condition: str, given: str) -> str:
        if not self._db.sql(f"select 1 from dim_runs where {condition} limit 1").fetchall():
            raise BenchhouseError(f"no run matches {given}. `benchhouse status` lists the sources and their labels")
        return condition

    def keeps(self, column: str) -> str:
        """SQL: whether the run that `column` names is chosen."""
        return f"{sql_name(column)}::varchar in (select run_id from chosen_runs)" if self.is_narrowed else "true"

    def narrowed(self, table: str) -> str | None:
        """A query for what the table holds of the chosen runs, or None where it does not say."""
        whole = f"from {sql_name(table)}"
        if not self.is_narrowed:
            return whole
        columns = self._db.sql(whole).columns
        if table == "mart_efficiency_frontier":
            # A setup keeps its row when a run that stays at home beats it.
            rivals = [column for column in columns if column.startswith("dominated_by")]
            blanked = ", ".join(f"if({self.keeps('dominated_by_run_id')}, {name}, null) as {name}" for name in rivals)
            return f"select * replace ({blanked}) {whole} where {self.keeps('run_id')}"
        condition = self._condition(table, columns)
        return condition and f"{whole} where {condition}"

    def _condition(self, table: str, columns: Sequence[str]) -> str | None:
        runs = [column for column in columns if f"_{column.lower()}".endswith("_run_id")]
        if runs:
            none_left_out = " and ".join(f"({sql_name(run)} is null or {self.keeps(run)})" for run in runs)
            return f"({' or '.join(map(self.keeps, runs))}) and {none_left_out}"
        if table == "mart_prediction_summary":
            return self._whole_studies([key for key in _SUMMARY_KEYS if key in columns])
        key = next((key for key in _SHARED_KEYS if key in map(str.lower, columns)), None)
        return key and f"{key}::varchar in (select {key} from chosen_runs)"

    def _whole_studies(self, keys: list[str]) -> str:
        """A summary is kept if all that it sums up is."""
        kept = self._condition("mart_prediction_error", ["run_id", "measured_run_id"])
        key = f"to_json([{', '.join(keys)}])"
        return f"""{key} in (
            select {key} from mart_prediction_error where error_pct is not null group by all having bool_and({kept})
        )"""


def _from_source(source: str) -> str:
    """Any copy counts. A path may be any file or folder of a source, also written from the source's name on."""
    if not source.strip():
        raise UsageError("--source is empty")
    location, name = (sql_text(path.rstrip("/") + "/") for path in (absolute(source), source))
    return f"""run_id in (
        select record_id from internal.int_entries
        where starts_with(file || '/', {location}) or starts_with(named_path || '/', {name})
    )"""


def _labelled(key: str, value: str) -> str:
    """A label matches as it was given, and as dim_runs shows it: after aliases, or as the file says it."""
    if not value:
        raise UsageError(f"--label {key}= needs a value")
    shown = LABEL_COLUMNS.get(key, f"""json_extract_string(labels, {sql_text(f'$."{key}"')})""")
    return f"""({shown}::varchar = {sql_text(value)} or run_id in (
        select record_id from internal.int_labels where label_key = {sql_text(key)} and label_value = {sql_text(value)}
    ))"""
