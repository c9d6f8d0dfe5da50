"""Shows the ranking marts."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import duckdb

from benchhouse.answers.filters import Filters, Limit, figure_named
from benchhouse.output.display import Row, in_short, print_row_groups, rows_of
from benchhouse.output.terminal import say
from benchhouse.output.wording import count_of

_FIGURES = {
    "energy": {
        "gpu_wh_per_1000_queries": "GPU Wh/1k queries",
        "total_wh_per_1000_queries": "total Wh/1k",
        "gpu_j_per_token": "GPU J/token",
        "total_j_per_token": "total J/token",
        "stars": "stars",
    },
    "throughput": {
        "request_latency_s": "latency s",
        "tokens_per_s": "tokens/s",
        "samples_per_s": "samples/s",
        "requests_per_s": "requests/s",
        "tflops_per_device": "TFLOP/s per device",
        "rate_stdev": "stdev",
        "repeats": "repeats",
        "pct_of_best": "% of best",
        "keeps_up": "keeps up",
    },
}
# Each ranking, with the figures of the other tables that describe the same run.
_JOINS = {
    "energy": """
        left join internal.int_speeds as speeds on ranking.run_id = speeds.run_id and speeds.is_main_phase
        left join mart_efficiency_frontier as costs on speeds.run_id = costs.run_id and speeds.phase = costs.phase
    """,
    "throughput": """
        left join internal.int_speeds as speeds on ranking.run_id = speeds.run_id and ranking.phase = speeds.phase
        left join mart_efficiency_frontier as costs on ranking.run_id = costs.run_id and ranking.phase = costs.phase
        left join internal.int_run_energy as energy on ranking.run_id = energy.run_id
    """,
}
_ENERGY_FIGURES = ("gpu_wh_per_1000_queries", "total_wh_per_1000_queries", "gpu_j_per_token", "total_j_per_token")
_HIGHER_IS_BETTER = ("_per_s", "tflops_per_device", "stars", "pct_of_best")


def _numbers(db: duckdb.DuckDBPyConnection, table: str) -> list[str]:
    relation = db.sql(f"from {table}")
    kinds = zip(relation.columns, map(str, relation.types), strict=True)
    return [name for name, kind in kinds if kind in ("DOUBLE", "BIGINT", "INTEGER")]


def _figures(db: duckdb.DuckDBPyConnection, what: str) -> dict[str, str]:
    """The SQL for each figure that a ranking can be limited or ordered by."""
    figures = {name: f"speeds.{name}" for name in [*_numbers(db, "fct_throughput"), "request_latency_s"]}
    figures |= {name: f"energy.{name}" for name in _ENERGY_FIGURES}
    figures["cost_per_million_tokens"] = "costs.cost_per_million_tokens"
    return figures | {name: f"ranking.{name}" for name in _numbers(db, f"mart_{what}_ranking")}


def _within(figures: dict[str, str], limits: Sequence[Limit], by: str | None) -> str:
    conditions = [f"{figures[figure_named(limit.figure, figures)]} {limit.comparison}" for limit in limits]
    return " and ".join(
        [*conditions, f"{figures[figure_named(by, figures)]} is not null" if by is not None else "true"]
    )


def ranking(
    db: duckdb.DuckDBPyConnection,
    what: str,
    *,
    all_setups: bool = False,
    filters: Filters = Filters(),  # noqa: B008 (it is immutable)
    limits: Sequence[Limit] = (),
    by: str | None = None,
    top: int | None = None,
) -> duckdb.DuckDBPyRelation:
    """Rows of a ranking mart. Each model's best is chosen among the setups that pass the filters and limits."""
    figures = _figures(db, what)
    within = _within(figures, limits, by)
    asked = dict.fromkeys([*([by] if by else []), *(limit.figure for limit in limits)])
    added = "".join(f", {figures[name]} as {name}" for name in asked if not figures[name].startswith("ranking."))
    standing = "ranking.rank" if by is None else f"{'-' if by.endswith(_HIGHER_IS_BETTER) else ''}{figures[by]}"
    # The mart's ranks and ties are about its own figure.
    own_order = """replace (
        rank() over (partition by ranking.comparison_group order by standing) as rank,
        position_in_model as rank_within_model, null::boolean as is_tied, null::bigint as tied_with_rank,
        '{}' as ranked_by
    )"""
    return db.sql(f"""
        with passed as (
            select
                ranking.*{added},
                {standing} as standing,
                row_number() over (
                    partition by ranking.comparison_group, runs.model_key order by standing, ranking.run_id
                ) as position_in_model
            from mart_{what}_ranking as ranking
            inner join internal.int_runs as runs on ranking.run_id = runs.run_id
            {_JOINS[what]}
            where {filters.condition("ranking", "ranking.comparison_group")} and {within}
        ),
        ranked as (select * {own_order.format(by) if by else ""} from passed as ranking)
        select * exclude (standing, position_in_model) from ranked
        where {all_setups} or position_in_model = 1
        qualify row_number() over (partition by comparison_group order by rank, run_id) <= {top or "group_size"}
        order by group_size desc, comparison_group, rank, run_id
    """)


def limits_line(
    db: duckdb.DuckDBPyConnection, what: str, filters: Filters, limits: Sequence[Limit], by: str | None
) -> str | None:
    """Says how many setups the limits left out, since one that was not measured might have met them."""
    if not limits and not by:
        return None
    figures = _figures(db, what)
    asked = list(dict.fromkeys([*([by] if by else []), *(limit.figure for limit in limits)]))
    is_unknown = " or ".join(f"{figures[name]} is null" for name in asked)
    ((beyond, unknown),) = db.sql(f"""
        select
            count(*) filter (where not ({is_unknown}) and not ({_within(figures, limits, by)})),
            count(*) filter (where {is_unknown})
        from mart_{what}_ranking as ranking {_JOINS[what]}
        where {filters.condition("ranking", "ranking.comparison_group")}
    """).fetchall()
    parts = [f"{count_of(beyond, 'setup')} beyond the limits"] if beyond else []
    parts += [f"{count_of(unknown, 'setup')} with no {' or no '.join(asked)}"] if unknown else []
    return f"Left out: {'; '.join(parts)}." if parts else None


def print_ranking(relation: duckdb.DuckDBPyRelation, what: str, *, asked: Sequence[str] = ()) -> None:
    """A table for each comparison group, with the columns that have values there and those `asked` for."""
    rows = rows_of(relation)
    if not rows:
        say(f"No run can be ranked by {what}.")
    headings = {"rank": "rank", "model": "model", "hardware": "hardware"} | _FIGURES[what]
    headings |= {name: name for name in asked if name not in headings}
    headings |= {"tie": "tied with", "differs_by": "differs by", "place": "found in", "flags": "flags"}
    shown = Counter(row["comparison_group"] for row in rows)

    def title(row: Row) -> str:
        group, size = row["comparison_group"], row["group_size"]
        return f"{group} ({f'{shown[group]:,} of ' if shown[group] < size else ''}{count_of(size, 'setup')})"

    print_row_groups([_for_display(row, asked) for row in rows], title, headings)


def _for_display(row: Row, asked: Sequence[str]) -> Row:
    hidden = []
    if row.get("gpu_j_per_token"):
        hidden.append("total_j_per_token")
    if row.get("keeps_up") is None:
        hidden.append("request_latency_s")
    if row.get("tokens_per_s"):
        hidden += ["samples_per_s", "requests_per_s"]
    if row.get("repeats") == 1:
        hidden.append("repeats")
    shown: dict[str, Any] = in_short(row) | dict.fromkeys(name for name in hidden if name not in asked)
    if row.get("pct_of_best"):
        shown["pct_of_best"] = round(row["pct_of_best"], 1)
    return shown | {"tie": row["tied_with_rank"] and f"rank {row['tied_with_rank']}"}


def unranked_line(db: duckdb.DuckDBPyConnection, what: str) -> str | None:
    reasons = db.sql(f"""
        select reason, count(*) as runs
        from (
            select min(unranked_reason) as reason from internal.int_{what}_candidates
            group by run_id having count(unranked_reason) = count(*)
        )
        where reason != 'a later run of the same setup is ranked'
        group by reason order by runs desc, reason
    """).fetchall()
    if not reasons:
        return None
    total = count_of(sum(count for _, count in reasons), "run")
    return f"{total} could not be ranked: {'; '.join(f'{reason} ({count:,})' for reason, count in reasons)}."
