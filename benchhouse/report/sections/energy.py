"""The energy ranking, with each bar split into its phases."""

from collections.abc import Iterator

import altair as alt

from benchhouse.report.labels import device, on_one_device
from benchhouse.report.layout import Figure, Group, Row, Section, View
from benchhouse.report.ranking_bars import (
    MOST_MODELS_FIRST,
    by_device,
    chosen_rows,
    figure_text,
    whisker,
    with_figures,
    with_whisker_note,
)
from benchhouse.report.style import chart, mark, series
from benchhouse.report.text import measure_title

_COLUMNS = {
    "rank": "rank",
    "tied_with_rank": "tied with",
    "model": "model",
    "hardware": "hardware",
    "gpu_wh_per_1000_queries": "GPU Wh per 1,000 queries",
    "as_reported": "as reported",
    "total_wh_per_1000_queries": "total Wh per 1,000 queries",
    "gpu_j_per_token": "GPU J per token",
    "total_j_per_token": "total J per token",
    "energy_stdev": "standard deviation",
    "runs": "runs",
    "stars": "stars",
    "differs_by": "differs by",
    "flags": "flags",
    "found_in": "found in",
    "run_id": "run",
}
_PHASE_ORDER = ("prefill", "decode", "preprocess")  # so that each has the same colour and place in every chart
_QUERY = """
    select
        ranking.* replace (
            if(is_gpu_only, null, total_wh_per_1000_queries) as total_wh_per_1000_queries,
            if(is_gpu_only, null, total_j_per_token) as total_j_per_token
        ),
        ranking.comparison_group as title, phases.phases,
        count(*) filter (rank_within_model = 1) over (partition by comparison_group) as models,
        nullif(reported_gpu_wh_per_1000_queries, gpu_wh_per_1000_queries) as as_reported,
        if(model is null or hardware is null, place, null) as found_in
    from (select *, boundary = 'gpu' and ranked_by like 'gpu%' as is_gpu_only from mart_energy_ranking) as ranking
    left join (
        select
            comparison_group, run_id,
            list({phase: phase, gpu_wh_per_1000_queries: gpu_wh_per_1000_queries,
                total_wh_per_1000_queries: total_wh_per_1000_queries} order by phase) as phases
        from mart_energy_phases group by all
    ) as phases using (comparison_group, run_id)
"""


def _phases(row: Row) -> dict[str, float]:
    measure = row["ranked_by"]
    phases = {part["phase"]: part[measure] for part in row["phases"] or [] if part[measure] is not None}
    return phases or {"run": row[measure]}


def _draw(group: Group) -> Iterator[Figure]:
    rows, note = chosen_rows(group)
    measure = rows[0]["ranked_by"]
    has_phases = any(len(_phases(row)) > 1 for row in rows)
    columns = ({"phase": "phase", "part": "in this phase"} if has_phases else {}) | _COLUMNS
    parts = [
        mark(
            row | {"phase": phase, "part": value},
            columns,
            label=row["label"],
            series=phase if has_phases else device(row),
            value=value,
            position=(*_PHASE_ORDER, phase).index(phase),
        )
        for row in rows
        for phase, value in _phases(row).items()
    ]
    colour = series(parts, "Phase", _PHASE_ORDER, shapes=False) if has_phases else by_device(parts)
    bars = (
        chart()
        .transform_filter("isValid(datum.value)")
        .mark_bar()
        .encode(x=alt.X("value:Q", title=measure_title(measure)), order="position:Q", **colour)
    )
    if has_phases:
        note = on_one_device(rows) + note
    ends = [
        {"label": row["label"], "text": figure_text(row)} | whisker(row[measure], row["energy_stdev"]) for row in rows
    ]
    note = with_whisker_note(note, ends)
    yield Figure("Energy by phase" if has_phases else "Energy", with_figures(bars, rows), parts + ends, note)


_UNRANKED = View(
    "fct_energy",
    """
    select
        'Runs with no ranking, such as those whose amount of work is unknown' as title,
        runs.model, runs.hardware, runs.started_at, runs.source_path, energy.*
    from fct_energy as energy inner join dim_runs as runs using (run_id)
    where runs.status = 'ok' and runs.series_id not in (select series_id from mart_energy_ranking)
    """,
    order="source_path, started_at, run_id, phase",
    columns={
        "model": "model",
        "hardware": "hardware",
        "started_at": "started",
        "phase": "phase",
        "gpu_energy_wh": "GPU Wh",
        "total_energy_wh": "total Wh",
        "boundary": "total covers",
        "duration_s": "duration (s)",
        "source_path": "file",
        "run_id": "run",
    },
    open_panels=0,
)

SECTION = Section(
    "energy",
    "Energy ranking",
    "Least energy first, as the mean of the runs of a setup's latest good sitting, without lost passes. A ranking "
    "holds only setups that did the same work, measured the same way.",
    [
        View(
            "mart_energy_ranking",
            _QUERY,
            order="rank, run_id",
            columns=_COLUMNS,
            draw=_draw,
            priority=MOST_MODELS_FIRST,
            opens_table=True,
        ),
        _UNRANKED,
    ],
)
