"""The setups that nothing beats on speed, latency and energy together."""

from collections.abc import Iterator

import altair as alt

from benchhouse.report.labels import device, setup_labels
from benchhouse.report.layout import Figure, Group, Row, Section, View
from benchhouse.report.style import GREY, MAX_SERIES, chart, fitting_axis, mark, series
from benchhouse.report.text import measure_title

_SETUP = {"model": "model", "hardware": "hardware", "differs_by": "differs by"}
_REST = {"cost_per_million_tokens": "Cost per million tokens", "dominated_by": "beaten by", "flags": "flags"}
# With no energy or price, a frontier of one setup says no more than the throughput ranking.
_QUERY = """
    select *, comparison_group as title, energy_metric is not null as has_energy
    from mart_efficiency_frontier
    qualify group_size > 1 and (
        has_energy
        or count(*) filter (is_pareto) over (partition by comparison_group) > 1
        or count(cost_per_million_tokens) over (partition by comparison_group) > 0
    )
"""


def _columns(first: Row) -> dict[str, str]:
    measures = {"speed": "speed_metric", "latency_s": "latency_metric", "energy_j": "energy_metric"}
    titles = {column: measure_title(first[metric]) for column, metric in measures.items() if first[metric]}
    return {"is_pareto": "on the frontier"} | _SETUP | titles | _REST | {"run_id": "run"}


def _names(best: list[Row], group: Group) -> list[str]:
    """Each setup by name while the colours last. Then by model and hardware, and then by model alone."""
    if len(best) <= MAX_SERIES:
        return setup_labels(best, among=group.rows)
    by_device = len({(row["model"] or row["place"], row["hardware"]) for row in best}) <= MAX_SERIES
    keys = [
        (row["model"], None if row["model"] else row["place"], row["hardware"] if by_device else None) for row in best
    ]
    kinds = {key: dict(zip(("model", "place", "hardware"), key, strict=True), differs_by=None) for key in keys}
    names = dict(zip(kinds, setup_labels(list(kinds.values())), strict=True))
    return [names[key] for key in keys]


def _draw(group: Group) -> Iterator[Figure]:
    columns = _columns(group.rows[0])
    best = [row for row in group.rows if row["is_pareto"]]
    names = dict(zip((row["run_id"] for row in best), _names(best, group), strict=True))
    titles = {"energy_j": "Energy against speed"}
    if len(best) > 1:  # or latency only mirrors speed
        titles["latency_s"] = "Latency against speed"
    if len({row["price_per_hour"] for row in group.rows} - {None}) > 1:  # likewise
        titles["cost_per_million_tokens"] = "Cost against speed"
    for column, title in titles.items():
        marks = [
            mark(row, columns, x=row["speed"], y=row[column], series=names.get(row["run_id"]))
            for row in group.rows
            if row["speed"] is not None and row[column] is not None
        ]
        if len(marks) < 2:
            continue
        base = chart().encode(
            x=alt.X("x:Q", **fitting_axis(columns["speed"], [row["x"] for row in marks])),
            y=alt.Y("y:Q", **fitting_axis(columns[column], [row["y"] for row in marks])),
        )
        beaten = base.transform_filter("!isValid(datum.series)").mark_point(
            color=GREY, size=40 if len(marks) < 200 else 14, opacity=0.7
        )
        leading = (
            base.transform_filter("isValid(datum.series)")
            .mark_point(size=100 if len(best) <= 16 else 60)
            .encode(**series([row for row in marks if row["series"]], "On the frontier", names.values()))
        )
        note = "Lower right is better." + (" Grey dots are beaten." if len(best) < len(group.rows) else "")
        if len(devices := {row["hardware"] for row in best}) == 1 and None not in devices:
            note += f" All of the frontier is on {device(best[0])}."
        if column == "cost_per_million_tokens":
            note += " Cost, in the currency of price_per_hour, does not decide the frontier."
        yield Figure(title, beaten + leading, marks, note)


SECTION = Section(
    "frontier",
    "Efficiency frontier",
    "A setup is on the frontier if no other of its group beats it on speed, latency and energy together.",
    [
        View(
            "mart_efficiency_frontier",
            _QUERY,
            order="is_pareto desc, speed desc, run_id",
            columns=_columns,
            draw=_draw,
            priority="has_energy desc, panel_size desc",
        )
    ],
)
