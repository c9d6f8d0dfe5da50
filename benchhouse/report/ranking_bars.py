"""What the charts of both rankings share: which setups get a bar, and what is written beside it."""

from typing import Any

import altair as alt

from benchhouse.report.labels import NO_DEVICE, setup_labels
from benchhouse.report.layout import Group, Row
from benchhouse.report.style import COLOURS, MAX_SERIES, WIDTH, chart, names_axis, series
from benchhouse.report.text import number, shortened

MAX_BARS = 20
MOST_MODELS_FIRST = "models desc, panel_size desc"


def chosen_rows(group: Group) -> tuple[list[Row], str]:
    """The rows to draw, each with its `label`, and a note on them. One model's variants do not crowd out the rest."""
    rows, notes = group.rows, []
    if group.size > MAX_BARS:
        each = max(1, MAX_BARS // sum(row["rank_within_model"] == 1 for row in rows))
        rows = [row for row in rows if row["rank_within_model"] <= each][:MAX_BARS]
        best = "the best" if each == 1 else f"the best {each}"
        notes.append(
            f"The best {len(rows)} of {group.size:,} setups."
            if rows == group.rows[: len(rows)]
            else f"{len(rows)} of {group.size:,} setups, with their ranks: {best} of each leading model."
        )
    if any(row["flags"] for row in rows):
        notes.append("† The run has a finding.")
    is_one_model = len(rows) > 1 and rows[0]["model"] and len({row["model"] for row in rows}) == 1
    if is_one_model:
        notes.append(f"All are {shortened(rows[0]['model'], 60)}.")
    labels = setup_labels(rows, among=group.rows, with_model=not is_one_model)
    if len(rows) < group.size:
        labels = [f"#{row['rank']:,} {label}" for row, label in zip(rows, labels, strict=True)]
    return [row | {"label": label} for row, label in zip(rows, labels, strict=True)], " ".join(notes)


def by_device(marks: list[Row]) -> dict[str, Any]:
    """Colour for marks whose `series` is their device."""
    names = list(dict.fromkeys(row["series"] for row in marks))
    if names == [NO_DEVICE]:
        return {"color": alt.value(COLOURS[0])}
    return series(marks, "Hardware", sorted(names) if len(names) <= MAX_SERIES else (), shapes=False)


def figure_text(row: Row) -> str:
    return number(row[row["ranked_by"]]) + (" †" if row["flags"] else "")


def whisker(value: float, spread: float | None) -> Row:
    return {"start": max(value - spread, 0), "end": value + spread} if spread else {"end": value}


def with_whisker_note(note: str, marks: list[Row]) -> str:
    return f"Whiskers are one standard deviation. {note}" if any("start" in row for row in marks) else note


def with_figures(bars: alt.Chart | alt.LayerChart, rows: list[Row]) -> alt.LayerChart:
    """Adds the names, the whiskers and, at each `end`, its `text`."""
    whiskers = chart().transform_filter("isValid(datum.start)").mark_rule().encode(x="start:Q", x2="end:Q")
    figures = chart().transform_filter("isValid(datum.text)").mark_text(align="left", dx=5)
    layers: alt.LayerChart = bars + whiskers + figures.encode(x="end:Q", text="text:N")
    return layers.encode(y=names_axis(row["label"] for row in rows)).properties(width=WIDTH, height=22 * len(rows))
