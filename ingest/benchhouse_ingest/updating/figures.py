"""Compares the figures of dated copies whose rows are not the same bytes, as after a trip through a spreadsheet."""

import itertools
import math
from collections import defaultdict
from typing import Any

from benchhouse_ingest.lake.revision import Revision
from benchhouse_ingest.lake.schema import record_datasets, sql_columns
from benchhouse_ingest.reader import Run

_TOLERANCE = 1e-9


def match_figures(revision: Revision) -> None:
    """Give copies that agree one rows_hash. Call it once the earlier entries that are out of date are deleted."""
    db = revision.db
    db.execute("""
        create table unlike as
        with copies as (
            select entry_id, record_id, rows_hash, true as is_new from added.entries where stamp is not null
            union all
            select entry_id, record_id, rows_hash, false from lake.entries semi join added.entries using (record_id)
            where stamp is not null
        )
        from copies semi join (
            select record_id from copies group by all having min(rows_hash) != max(rows_hash)
        ) using (record_id)
    """)
    copies = db.sql("from unlike order by record_id, is_new, rows_hash").fetchall()
    if not copies:
        return
    figures = _figures(revision)
    matched = []
    for _, own in itertools.groupby(copies, key=lambda copy: copy[1]):
        kinds: dict[str, int] = {}  # an entry for each set of figures
        for entry, _, hashed, is_new in own:
            same = next((known for known, other in kinds.items() if _agree(figures[entry], figures[other])), None)
            if same and is_new:
                matched.append((entry, same))
            else:
                kinds.setdefault(hashed, entry)
    revision.put("matched", {"entry_id": "bigint", "rows_hash": "text"}, matched)
    revision.update("entries", "entry_id", "from matched", in_added=True)


def _figures(revision: Revision) -> dict[int, list[Any]]:
    figures = defaultdict(list)
    for name, row in record_datasets().items():
        numbers = [f'"{own}"' for own, kind in sql_columns(row).items() if kind.startswith(("double", "bigint"))]
        if row is not Run and revision.has(name, added=True):
            revision.show(name)
            revision.show(name, added=True)
            rows = f"select {', '.join(numbers)} from (from lake.{name} union all from added.{name})"
            for entry, *values in revision.db.sql(f"{rows} semi join unlike using (entry_id) order by all").fetchall():
                figures[entry].append(values)
    return figures


def _agree(one: Any, other: Any) -> bool:
    """A figure that only one of them has is no disagreement."""
    if one is None or other is None:
        return True
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_agree, one, other))
    if isinstance(one, list) or isinstance(other, list):
        return False
    return math.isclose(one, other, rel_tol=_TOLERANCE) or (math.isnan(one) and math.isnan(other))
