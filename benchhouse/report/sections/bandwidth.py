"""Memory bandwidth against the size of the buffer."""

import math
from collections.abc import Iterator

import altair as alt

from benchhouse.report.layout import Figure, Group, Section, View, split
from benchhouse.report.style import MAX_SERIES, chart, mark, series
from benchhouse.report.text import shortened

_COLUMNS = {"test": "test", "size_bytes": "size", "gb_per_s": "GB/s"}
_QUERY = """
    select
        bandwidth.*,
        bytes_per_s / 1e9 as gb_per_s,
        concat_ws('; ', runs.hardware, runs.source_path) as title,
        runs.started_at,
        regexp_extract(test, '^(Sequential|Random) ', 1) as access
    from fct_bandwidth as bandwidth inner join dim_runs as runs using (run_id)
    where size_bytes > 0 and bytes_per_s is not null
"""
_SIZE_LABEL = """
    datum.value >= pow(2, 30) ? datum.value / pow(2, 30) + ' GiB'
    : datum.value >= pow(2, 20) ? datum.value / pow(2, 20) + ' MiB'
    : datum.value >= 1024 ? datum.value / 1024 + ' KiB' : datum.value + ' B'
"""


def _draw(group: Group) -> Iterator[Figure]:
    sizes = [row["size_bytes"] for row in group.rows]
    first, last = math.floor(math.log2(min(sizes))), math.ceil(math.log2(max(sizes)))
    step = 1 + (last - first) // 7
    x = alt.X(
        "x:Q",
        title="Size, log scale",
        scale=alt.Scale(type="log", base=2, domain=[2**first / 1.2, 2**last * 1.2], nice=False),
        axis=alt.Axis(values=[2**power for power in range(first, last + 1, step)], tickCount=10, labelExpr=_SIZE_LABEL),
    )
    speeds = [0, *(row["gb_per_s"] for row in group.rows)]
    y = alt.Y("y:Q", title="Bandwidth (GB/s)", scale=alt.Scale(domain=[min(speeds), max(speeds)], nice=True))
    fits = len(split(group.rows, "test")) <= MAX_SERIES
    named = [
        row | {"kind": shortened(row["test"].removeprefix("" if fits else row["access"]).strip(), 50)}
        for row in group.rows
    ]
    kinds = list(split(named, "kind"))
    for access, rows in ({"": named} if fits else split(named, "access")).items():
        tests = list(split(rows, "test").values())
        for start in range(0, len(tests), MAX_SERIES):
            marks = [
                mark(row, _COLUMNS, x=row["size_bytes"], y=row["gb_per_s"], series=row["kind"], test=row["test"])
                for points in tests[start : start + MAX_SERIES]
                for row in points
            ]
            colour = series(marks, None, kinds if len(kinds) <= MAX_SERIES else (), shapes=False)
            base = chart().encode(x=x, y=y, **colour)
            yield Figure(
                f"{access} access" if access else "Bandwidth against size",
                base.mark_line().encode(detail="test:N") + base.mark_point(size=14),
                marks,
            )


SECTION = Section(
    "bandwidth",
    "Bandwidth",
    "In a test of memory, small buffers measure the caches, and the largest one measures main memory.",
    [
        View(
            "fct_bandwidth",
            _QUERY,
            order="access desc, test, size_bytes",
            columns=_COLUMNS,
            draw=_draw,
            by="run_id",
            priority="started_at desc",
        )
    ],
)
