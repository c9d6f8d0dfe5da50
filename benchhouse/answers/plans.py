"""Shows the fastest pipeline that each profile allows."""

import duckdb

from benchhouse.answers.filters import Filters
from benchhouse.answers.left_out import filtered_note, unused_note
from benchhouse.output import print_groups
from benchhouse.output.terminal import say

_TABLE = "mart_pipeline_plans"
_TITLE = """
    source_path || ' (' || concat_ws(', ', model, hardware, 'layers: ' || layers, 'devices: ' || devices) || ')'
"""
_PLANS = f"""
    select
        {_TITLE}, micro_batches as "micro-batches", latency_s as "latency s",
        array_to_string(list_transform(stages, lambda stage: concat(
            stage.start_layer, if(stage.end_layer > stage.start_layer, '-' || stage.end_layer, ''),
            ' on ', stage.devices, if(stage.sharding_config > 0, ' (sharding ' || stage.sharding_config || ')', '')
        )), ' | ') as "layers on devices",
        bottleneck_stage as "slowest stage", round(bubble_pct, 1) as "bubble %",
        if(latency_ignoring_memory_s < 0.999999 * latency_s, latency_ignoring_memory_s, null) as "with more memory s"
    from passed where latency_s is not null order by source_path, run_id, micro_batches
"""
_UNPLANNED = f"""
    select distinct {_TITLE}, no_plan_reason from passed where latency_s is null order by all
"""
_FOOTNOTE = """
    select bool_or(is_devices_assumed), bool_or(is_micro_batches_assumed), bool_or(not is_memory_checked)
    from passed
"""
_FOOTNOTE_LINES = (
    "Without the label devices=N, the largest profiled submesh is assumed.",
    "Without the label micro_batches=N, 1 to 1,024 micro-batches of the profiled size are assumed.",
    "Some profiles do not give the memory of their stages, so those plans may not fit.",
)


def select(db: duckdb.DuckDBPyConnection, filters: Filters, everything: bool = False) -> duckdb.DuckDBPyRelation:
    return db.sql(f"from {_TABLE} where {filters.condition(db, _TABLE)} order by rowid")


def print_answer(db: duckdb.DuckDBPyConnection, filters: Filters, everything: bool = False) -> list[str | None]:
    passed = f"with passed as (from {_TABLE} where {filters.condition(db, _TABLE)})"
    relation, unplanned = db.sql(passed + _PLANS), db.sql(passed + _UNPLANNED).fetchall()
    if not print_groups(relation.columns, relation.fetchall()) and not unplanned:
        none = "The warehouse holds no Alpa profile (profile-results-*.npy) to plan from."
        say("No plan passes these filters." if any(filters) else none)
    for title, reason in unplanned:
        say(f"{title}: {reason}.\n")
    flags = db.sql(passed + _FOOTNOTE).fetchall()[0]
    return [line for line, applies in zip(_FOOTNOTE_LINES, flags, strict=True) if applies]


def left_out_notes(db: duckdb.DuckDBPyConnection, filters: Filters, everything: bool = False) -> list[str | None]:
    profiles = "run_id in (select run_id from fct_stage_timing where start_layer is not null)"
    return [filtered_note(db, _TABLE, filters.condition(db, _TABLE), "plan"), unused_note(db, filters, profiles)]
