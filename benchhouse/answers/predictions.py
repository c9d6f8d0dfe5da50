"""Shows how far predictions were from what was measured."""

import duckdb

from benchhouse.output import print_groups
from benchhouse.output.terminal import say

_SUMMARY = """
    select
        study, hardware, predictor, model_family as model, metric, pairs,
        round(mape_pct, 2) as "MAPE %", round(bias_pct, 2) as "bias %", round(underpredicted_pct) as "too low %",
        round(rank_correlation, 2) as "rank corr.", round(regret_pct, 2) as "regret %"
    from mart_prediction_summary order by study, hardware, model_family, metric desc, mape_pct
"""
_PAIRS = """
    select
        study, hardware, predictor, model, config_name as config, metric,
        if(unit = 's', actual, actual / 2 ^ 30) as actual, if(unit = 's', predicted, predicted / 2 ^ 30) as predicted,
        if(unit = 's', 's', 'GiB') as unit, round(error_pct, 2) as "error %", flags
    from mart_prediction_error where error_pct is not null order by study, hardware, model, config_name, metric desc
"""
_FOOTNOTE = """
    select
        count(distinct run_id) filter (actual is null and measured_run_id is null),
        count(distinct measured_run_id) filter (flags like '%inferred_pair%'),
        count(*) filter (flags like '%assumed_time_unit%' and error_pct is not null),
        (select count(*) from mart_findings where check_name = 'no_prediction')
    from mart_prediction_error
"""
_FOOTNOTE_LINES = (
    "Predictions that were never run",
    "Pairs inferred from ranks per stage",
    "Pairs whose times are assumed to be seconds",
    "Measurements with no prediction",
)


def print_predictions(db: duckdb.DuckDBPyConnection, *, pairs: bool = False) -> None:
    relation = db.sql(_PAIRS if pairs else _SUMMARY)
    if not print_groups(relation.columns, relation.fetchall()):
        say("No prediction has a measurement to be compared with.")
    for line, count in zip(_FOOTNOTE_LINES, db.sql(_FOOTNOTE).fetchall()[0], strict=True):
        if count:
            say(f"{line}: {count:,}.")
