"""Shows the ranking marts."""

from collections import Counter
from typing import Any

import duckdb

from benchhouse.output import print_groups
from benchhouse.summary import count_of
from benchhouse.terminal import say

_FIGURES = {
    "energy": {
        "gpu_wh_per_1000_queries": "GPU Wh/1k queries",
        "total_wh_per_1000_queries": "total Wh/1k",
        "gpu_j_per_token": "GPU J/token",
        "total_j_per_token": "total J/token",
        "stars": "stars",
    },
    "throughput": {
        "tokens_per_s": "tokens/s",
        "samples_per_s": "samples/s",
        "requests_per_s": "requests/s",
        "tflops_per_device": "TFLOP/s per device",
        "rate_stdev": "stdev",
        "repeats": "repeats",
        "pct_of_best": "% of best",
    },
}


def ranking(db: duckdb.DuckDBPyConnection, what: str, *, all_setups: bool = False) -> duckdb.DuckDBPyRelation:
    return db.sql(f"""
        from mart_{what}_ranking where {all_setups} or rank_within_model = 1
        order by group_size desc, comparison_group, rank, run_id
    """)


def print_ranking(relation: duckdb.DuckDBPyRelation, what: str) -> None:
    """A table for each comparison group, with the columns that have values there."""
    rows = [dict(zip(relation.columns, row, strict=True)) for row in relation.fetchall()]
    if not rows:
        say(f"No run can be ranked by {what}.")
    headings = {"rank": "rank", "model": "model", "hardware": "hardware"} | _FIGURES[what]
    headings |= {"differs_by": "differs by", "place": "found in", "flags": "flags"}
    shown = Counter(row["comparison_group"] for row in rows)

    def title(row: dict[str, Any]) -> str:
        group, size = row["comparison_group"], row["group_size"]
        return (
            f"{group} ({f'best of each model, of {size:,} setups' if shown[group] < size else count_of(size, 'setup')})"
        )

    table = [[title(row), *map(_for_display(row).get, headings)] for row in rows]
    print_groups(["group", *headings.values()], table)


def _for_display(row: dict[str, Any]) -> dict[str, Any]:
    shown = {column: float(f"{value:.5g}") if isinstance(value, float) else value for column, value in row.items()}
    if row["model"] and row["hardware"]:
        shown["place"] = None  # it only stands in for a name that is missing
    if row.get("gpu_j_per_token"):
        shown["total_j_per_token"] = None
    if row.get("pct_of_best"):
        shown["pct_of_best"] = round(row["pct_of_best"], 1)
    return shown


def unranked_line(db: duckdb.DuckDBPyConnection, what: str) -> str | None:
    reasons = db.sql(f"""
        select reason, count(*) as runs
        from (
            select min(unranked_reason) as reason from internal.int_{what}_candidates
            group by run_id having count(unranked_reason) = count(*)
        )
        group by reason order by runs desc, reason
    """).fetchall()
    if not reasons:
        return None
    total = count_of(sum(count for _, count in reasons), "run")
    return f"{total} could not be ranked: {'; '.join(f'{reason} ({count:,})' for reason, count in reasons)}."
