"""Tokens per second against batch size."""

from collections.abc import Iterator

import altair as alt

from benchhouse.report.labels import setup_labels
from benchhouse.report.layout import Figure, Group, Section, View, split
from benchhouse.report.style import INK, MAX_SERIES, doubling_axis, fitting_axis, lines, mark, rings, series
from benchhouse.report.text import measure_title

_COLUMNS = {
    "model": "model",
    "hardware": "hardware",
    "phase": "phase",
    "batch_size": "batch size",
    "tokens_per_s": "tokens/s",
    "rate_stdev": "standard deviation",
    "speedup": "speed-up",
    "pct_of_peak": "% of peak",
    "is_recommended": "recommended",
    "pct_of_bandwidth_limit": "% of bandwidth limit",
    "differs_by": "differs by",
    "flags": "flags",
    "run_id": "run",
}
_AXES = {
    "parallel_sequences": "Batch size (parallel sequences)",
    "prompt_chunk": "Batch size (tokens per prompt chunk)",
}
# Devices share a chart while the colours last.
_QUERY = f"""
    select
        *,
        concat_ws('; ', format, task, replace(batch_kind, '_', ' '), if(is_apart, hardware, null)) as title,
        max(tokens_per_s) over (partition by sweep_id) as peak
    from (
        select
            *,
            count(distinct hardware) over kind = 1 or count(distinct sweep_id) over kind
                > {MAX_SERIES} * count(distinct phase) over kind as is_apart
        from mart_batch_scaling
        window kind as (partition by format, task, batch_kind)
    )
"""


def _draw(group: Group) -> Iterator[Figure]:
    points = [row for row in group.rows if row["sweep_size"] > 1 and (row["batch_size"] or 0) > 0 and row["peak"]]
    for phase, rows in split(points, "phase").items():
        sweeps = list(split(rows, "sweep_id").values())
        # The longest sweeps say the most. They keep the table's order, so that both phases have the same colours.
        kept = sorted(sweeps, key=lambda sweep: (-len(sweep), -sweep[0]["peak"]))[:MAX_SERIES]
        drawn = [sweep for sweep in sweeps if sweep in kept]
        marks = [
            mark(row, _COLUMNS, x=row["batch_size"], y=row["tokens_per_s"], series=name, ring=row["is_recommended"])
            for name, sweep in zip(
                setup_labels([sweep[0] for sweep in drawn], [sweep[0] for sweep in sweeps]), drawn, strict=True
            )
            for row in sweep
        ]
        x = doubling_axis("x", _AXES[rows[0]["batch_kind"]], [row["x"] for row in marks])
        y = alt.Y("y:Q", **fitting_axis(measure_title("tokens_per_s"), [row["y"] for row in marks]))
        layers = rings("datum.ring", INK, x, y) + lines(x, y, series(marks, None))
        notes = ["A ring marks the smallest batch within 95% of the peak."] * any(row["ring"] for row in marks)
        notes += [f"The {len(drawn)} longest and fastest of {len(sweeps):,} sweeps."] * (len(drawn) < len(sweeps))
        yield Figure(f"{phase.capitalize()} throughput", layers, marks, " ".join(notes))


SECTION = Section(
    "batch-size",
    "Batch size",
    "Tokens per second against batch size, for each phase apart. A prompt chunk is not a count of parallel sequences, "
    "so the two never share a chart.",
    [
        View(
            "mart_batch_scaling",
            _QUERY,
            order="phase != 'prefill', phase, model, hardware, differs_by, place, sweep_id, batch_size, run_id",
            columns=_COLUMNS,
            draw=_draw,
        )
    ],
)
