"""Shows how far predictions were from what was measured."""

import duckdb

from benchhouse.answers.filters import Filters
from benchhouse.answers.left_out import filtered_note, unused_note
from benchhouse.output import print_groups
from benchhouse.output.terminal import say

_TABLE = "mart_prediction_error"
_STUDY = "to_json([study, hardware, predictor, model_family, metric])"  # a row of the summary
_SUMMARY = """
    select
        study, hardware, predictor, model_family as model, metric, pairs,
        round(mape_pct, 2) as "MAPE %", round(bias_pct, 2) as "bias %", round(underpredicted_pct) as "too low %",
        round(rank_correlation, 2) as "rank corr.", round(regret_pct, 2) as "regret %"
    from passed order by study, hardware, model_family, metric desc, mape_pct
"""
_PAIRS = """
    select
        study, hardware, predictor, model, config_name as config, metric,
        if(unit = 's', actual, actual / 2 ^ 30) as actual, if(unit = 's', predicted, predicted / 2 ^ 30) as predicted,
        if(unit = 's', 's', 'GiB') as unit, round(error_pct, 2) as "error %", flags
    from passed order by study, hardware, model, config_name, metric desc
"""
_FOOTNOTE = """
    select
        count(distinct run_id) filter (actual is null and measured_run_id is null),
        count(distinct measured_run_id) filter (flags like '%inferred_pair%'),
        count(*) filter (flags like '%assumed_time_unit%' and error_pct is not null),
        (select count(*) from mart_findings where check_name = 'no_prediction' and {findings})
    from mart_prediction_error where {pairs}
"""
_FOOTNOTE_LINES = (
    "Predictions that were never run",
    "Pairs inferred from ranks per stage",
    "Pairs whose times are assumed to be seconds",
    "Measurements with no prediction",
)


def _passes(db: duckdb.DuckDBPyConnection, filters: Filters) -> str:
    """A pair passes by its prediction or by its measurement."""
    work = "concat_ws('; ', study, predictor, metric)"
    return f"({' or '.join(filters.condition(db, _TABLE, work, run=run) for run in ('run_id', 'measured_run_id'))})"


def _query(db: duckdb.DuckDBPyConnection, filters: Filters, pairs: bool) -> str:
    if pairs:
        return f"from {_TABLE} where error_pct is not null and {_passes(db, filters)} order by rowid"
    return f"from mart_prediction_summary where {summary_condition(_query(db, filters, True))} order by rowid"


def summary_condition(pairs: str) -> str:
    """SQL for whether a row of the summary has one of the pairs that this query gives."""
    return f"{_STUDY} in (select {_STUDY} from ({pairs}) where error_pct is not null)"


def select(db: duckdb.DuckDBPyConnection, filters: Filters, pairs: bool) -> duckdb.DuckDBPyRelation:
    return db.sql(_query(db, filters, pairs))


def print_answer(db: duckdb.DuckDBPyConnection, filters: Filters, pairs: bool) -> list[str | None]:
    relation = db.sql(f"with passed as ({_query(db, filters, pairs)}) {_PAIRS if pairs else _SUMMARY}")
    if not print_groups(relation.columns, relation.fetchall()):
        narrowed = " that passes these filters" if any(filters) else ""
        say(f"No prediction{narrowed} has a measurement to be compared with.")
    findings = filters.condition(db, "mart_findings", skips_unknown_keys=True)
    counts = db.sql(_FOOTNOTE.format(pairs=_passes(db, filters), findings=findings)).fetchall()[0]
    return [f"{line}: {count:,}." for line, count in zip(_FOOTNOTE_LINES, counts, strict=True) if count]


def left_out_notes(db: duckdb.DuckDBPyConnection, filters: Filters, pairs: bool) -> list[str | None]:
    note = filtered_note(db, f"{_TABLE} where error_pct is not null", _passes(db, filters), "pair")
    if note and not pairs:
        note += " A row still sums up all its pairs, if one passes; --pairs lists those that do."
    runs = f"select unnest([run_id, measured_run_id]) from {_TABLE}"
    studied = f"format in (select format from dim_runs where run_id in ({runs}))"
    return [note, unused_note(db, filters, studied)]
