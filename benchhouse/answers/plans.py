"""Shows the fastest pipeline that each profile allows."""

import duckdb

from benchhouse.output import print_groups
from benchhouse.output.terminal import say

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
    from mart_pipeline_plans where latency_s is not null order by source_path, run_id, micro_batches
"""
_UNPLANNED = f"""
    select distinct {_TITLE}, no_plan_reason from mart_pipeline_plans where latency_s is null order by all
"""
_FOOTNOTE = """
    select bool_or(is_devices_assumed), bool_or(is_micro_batches_assumed), bool_or(not is_memory_checked)
    from mart_pipeline_plans
"""
_FOOTNOTE_LINES = (
    "Without the label devices=N, the largest profiled submesh is assumed.",
    "Without the label micro_batches=N, 1 to 1,024 micro-batches of the profiled size are assumed.",
    "Some profiles do not give the memory of their stages, so those plans may not fit.",
)


def print_plans(db: duckdb.DuckDBPyConnection) -> None:
    relation, unplanned = db.sql(_PLANS), db.sql(_UNPLANNED).fetchall()
    if not print_groups(relation.columns, relation.fetchall()) and not unplanned:
        say("The warehouse holds no Alpa profile (profile-results-*.npy) to plan from.")
    for title, reason in unplanned:
        say(f"{title}: {reason}.\n")
    for line, applies in zip(_FOOTNOTE_LINES, db.sql(_FOOTNOTE).fetchall()[0], strict=True):
        if applies:
            say(line)
