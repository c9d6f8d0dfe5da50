"""Shows the sweeps of batch sizes."""

from collections import Counter

import duckdb

from benchhouse.answers.filters import Filters
from benchhouse.output.display import in_short, print_row_groups, rows_of
from benchhouse.output.terminal import say


def sweeps(db: duckdb.DuckDBPyConnection, filters: Filters, everything: bool) -> duckdb.DuckDBPyRelation:
    return db.sql(f"""
        from mart_batch_scaling as points
        where {filters.condition("points", "concat_ws('; ', format, task, phase, differs_by)")}
            and ({everything} or recommended_batch_size is not null or pct_of_bandwidth_limit is not null)
        order by model, hardware, phase desc, differs_by, sweep_id, batch_size
    """)


def print_sweeps(relation: duckdb.DuckDBPyRelation) -> None:
    rows = rows_of(relation)
    if not rows:
        say("No sweep to show: it takes runs that differ only in their batch size.")
    titles: dict[str, str] = {}
    taken: Counter[str] = Counter()
    for row in rows:
        if row["sweep_id"] not in titles:
            name = f"{row['model'] or 'unknown model'}{' on ' + row['hardware'] if row['hardware'] else ''}"
            place = None if row["model"] and row["hardware"] else f"found in {row['place']}"
            title = "; ".join(filter(None, [name, row["format"], row["phase"], row["differs_by"], place]))
            taken[title] += 1
            titles[row["sweep_id"]] = title if taken[title] == 1 else f"{title} ({taken[title]})"
    table = [
        in_short(row)
        | {name: row[name] and round(row[name], 1) for name in ("pct_of_peak", "pct_of_bandwidth_limit")}
        | {row["batch_kind"]: row["batch_size"], "speedup": round(row["speedup"], 2)}
        | {"advice": "smallest within 95% of the peak" if row["is_recommended"] else None}
        for row in rows
    ]
    headings = {"prompt_chunk": "prompt chunk", "parallel_sequences": "parallel sequences", "tokens_per_s": "tokens/s"}
    headings |= {"speedup": "speed-up", "pct_of_peak": "% of peak", "pct_of_bandwidth_limit": "% of bandwidth limit"}
    print_row_groups(table, lambda row: titles[row["sweep_id"]], headings | {"advice": "advice", "flags": "flags"})
