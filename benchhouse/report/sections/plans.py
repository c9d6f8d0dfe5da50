"""The best split of layers over devices."""

from collections.abc import Iterator

import altair as alt

from benchhouse.report.layout import Figure, Group, Row, Section, View
from benchhouse.report.style import WIDTH, chart, mark, series
from benchhouse.report.text import number

_COLUMNS = {
    "micro_batches": "micro-batches",
    "devices": "devices",
    "latency_s": "latency (s)",
    "stage_count": "stages",
    "split": "layers (devices)",
    "bottleneck_stage": "slowest stage",
    "bottleneck_s": "its time (s)",
    "bubble_pct": "bubble (%)",
    "no_plan_reason": "why there is no plan",
    "assumed": "assumed",
}
_STAGE = {"start_layer": "first layer", "end_layer": "last layer", "own_devices": "its devices", "time_s": "time (s)"}
_QUERY = """
    select
        *,
        concat_ws('; ', model, hardware, source_path) as title,
        array_to_string(
            [format('{}-{} ({})', stage.start_layer, stage.end_layer, stage.devices) for stage in stages], ', '
        ) as split,
        nullif(concat_ws(
            ', ', if(is_devices_assumed, 'devices', null), if(is_micro_batches_assumed, 'micro-batches', null),
            if(is_memory_checked, null, 'that it fits')
        ), '') as assumed,
        max(stage_count) over (partition by run_id) as most_stages
    from mart_pipeline_plans
"""
_KINDS = ("slowest stage", "other stages")


def _result(plan: Row) -> str:
    if plan["latency_s"] is None:
        return "no plan"
    bubble = "" if plan["bubble_pct"] is None else f", {plan['bubble_pct']:.0f}% bubble"
    return f"{number(plan['latency_s'], 3)} s{bubble}"


def _draw(group: Group) -> Iterator[Figure]:
    first = group.rows[0]
    if not first["most_stages"]:
        return
    stages = [
        mark(
            plan | stage | {"own_devices": stage["devices"], "devices": plan["devices"]},
            _STAGE | _COLUMNS,
            y=plan["micro_batches"],
            start=stage["start_layer"] - 0.5,
            middle=(stage["start_layer"] + stage["end_layer"]) / 2,
            end=stage["end_layer"] + 0.5,
            devices=stage["devices"],
            series=_KINDS[index != plan["bottleneck_stage"]],
        )
        for plan in group.rows
        for index, stage in enumerate(plan["stages"] or [])
    ]
    results = [{"y": plan["micro_batches"], "text": _result(plan)} for plan in group.rows]
    layers = list(range(0, first["layers"], 1 + first["layers"] // 20))
    x = alt.X(
        "start:Q",
        title="Layer",
        scale=alt.Scale(domain=[-0.5, first["layers"] - 0.5], nice=False, zero=False),
        axis=alt.Axis(values=layers, format="d", grid=False),
    )
    boxes = chart().transform_filter("isValid(datum.start)")
    drawn = alt.layer(
        boxes.mark_bar(stroke="white", strokeWidth=1.5).encode(
            x=x, x2="end:Q", **series(stages, None, _KINDS, shapes=False)
        ),
        boxes.mark_text().encode(
            x="middle:Q",
            text="devices:N",
            fill=alt.when(series=_KINDS[0]).then(alt.value("white")).otherwise(alt.value("black")),
        ),
        chart().transform_filter("isValid(datum.text)").mark_text(align="left", x=WIDTH + 6).encode(text="text:N"),
    ).encode(y=alt.Y("y:O", title="Micro-batches per iteration"))
    note = "A box is a stage, with its number of devices. At the right are the latency and the share of waiting."
    yield Figure(
        "Best split of the layers", drawn.properties(width=WIDTH, height=22 * len(results)), stages + results, note
    )


SECTION = Section(
    "plans",
    "Pipeline plans",
    "The fastest split of layers over devices that a profile allows within its memory. These are worked out "
    "from the profile, and were not run. The labels devices and micro_batches replace what is assumed.",
    [
        View(
            "mart_pipeline_plans",
            _QUERY,
            order="micro_batches",
            columns=_COLUMNS,
            draw=_draw,
            by="run_id",
            priority="most_stages desc, layers desc",
            open_panels=1,
        )
    ],
)
