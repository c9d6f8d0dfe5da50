"""The throughput ranking."""

from collections.abc import Iterator

import altair as alt

from benchhouse.report.labels import device
from benchhouse.report.layout import Figure, Group, Section, View
from benchhouse.report.ranking_bars import (
    MOST_MODELS_FIRST,
    by_device,
    chosen_rows,
    figure_text,
    whisker,
    with_figures,
    with_whisker_note,
)
from benchhouse.report.style import chart, mark
from benchhouse.report.text import measure_title

_COLUMNS = {
    "rank": "rank",
    "tied_with_rank": "tied with",
    "model": "model",
    "hardware": "hardware",
    "tokens_per_s": "tokens/s",
    "samples_per_s": "samples/s",
    "requests_per_s": "requests/s",
    "tflops_per_device": "TFLOP/s per device",
    "rate_stdev": "standard deviation",
    "runs": "runs",
    "repeats": "repeats",
    "devices": "devices",
    "tokens_per_s_per_device": "tokens/s per device",
    "pct_of_best": "% of best",
    "request_latency_s": "request latency (s)",
    "ttft_p99_s": "p99 time to first token (s)",
    "differs_by": "differs by",
    "flags": "flags",
    "found_in": "found in",
    "run_id": "run",
}
_QUERY = """
    select
        * replace (if(devices > 1, tokens_per_s_per_device, null) as tokens_per_s_per_device),
        comparison_group as title, if(model is null or hardware is null, place, null) as found_in,
        count(*) filter (rank_within_model = 1) over (partition by comparison_group) as models
    from mart_throughput_ranking
"""


def _draw(group: Group) -> Iterator[Figure]:
    if group.size == 1:
        return
    rows, note = chosen_rows(group)
    measure = rows[0]["ranked_by"]
    is_rate = measure != "request_latency_s"
    marks = [
        mark(row, _COLUMNS, label=row["label"], series=device(row), value=row[measure], text=figure_text(row))
        | whisker(row[measure], row["rate_stdev"] if is_rate else None)
        for row in rows
    ]
    bars = chart().mark_bar().encode(x=alt.X("value:Q", title=measure_title(measure)), **by_device(marks))
    title = (
        f"{rows[0]['phase']} throughput".removeprefix("run ").capitalize()
        if is_rate
        else "Latency at a fixed request rate"
    )
    yield Figure(title, with_figures(bars, rows), marks, with_whisker_note(note, marks))


SECTION = Section(
    "throughput",
    "Throughput ranking",
    "Fastest first, among setups that did the same work. A figure is the mean of the runs of a setup's latest good "
    "sitting. Servers that keep up with a fixed request rate are ranked by latency.",
    [
        View(
            "mart_throughput_ranking",
            _QUERY,
            order="rank, run_id",
            columns=_COLUMNS,
            draw=_draw,
            priority=MOST_MODELS_FIRST,
        )
    ],
)
