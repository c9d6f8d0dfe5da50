"""The fastest pipeline of each profile: consecutive stages that cover every layer and use exactly all devices.

A plan takes sum(costs) + (micro_batches - 1) * max(costs). So for every way to finish a pipeline from some layer with
some devices, only its slowest stage, its total and its number of stages matter, and one that is beaten on all three
can go. What is left at the first layer holds the best plan for any number of micro-batches.
"""

import json
import math
from collections import defaultdict
from typing import Any, NamedTuple

MAX_STEPS = 100_000_000  # no profile may hold up a build for long


class Stage(NamedTuple):
    start_layer: int
    end_layer: int
    submesh: int
    sharding_config: int
    devices: int
    time_s: float
    max_successors: int


# The slowest stage, the total, the number of stages, the first stage and the tail after it.
Tail = tuple[float, float, int, Any, Any]


class TooLargeError(Exception):
    pass


def latency(tail: Tail, micro_batches: int) -> float:
    return tail[1] + (micro_batches - 1) * tail[0]


def stages_of(tail: Tail) -> list[Stage]:
    stages = []
    while tail[3] is not None:
        stages.append(tail[3])
        tail = tail[4]
    return stages


def useful_stages(candidates: list[Stage], check_memory: bool) -> dict[int, list[Stage]]:
    """By first layer. Of two for the same layers and devices, the slower is of use only if more may follow it."""
    most_successors: dict[tuple[int, int, int], int] = defaultdict(lambda: -1)
    useful = defaultdict(list)
    for stage in sorted(candidates, key=lambda stage: (stage.time_s, stage)):
        if not check_memory:
            stage = stage._replace(max_successors=2**62)
        place = stage.start_layer, stage.end_layer, stage.devices
        if stage.max_successors > most_successors[place]:
            most_successors[place] = stage.max_successors
            useful[stage.start_layer].append(stage)
    return useful


def unbeaten(tails: list[Tail], count_matters: bool) -> list[Tail]:
    """In order of their slowest stage."""
    tails.sort(key=lambda tail: tail[:3])
    least_total = [math.inf] * (1 + max(tail[2] for tail in tails))  # among those kept, with at most so many stages
    kept = []
    for tail in tails:
        count = tail[2] if count_matters else 0
        if tail[1] < least_total[count]:
            least_total[count:] = [min(total, tail[1]) for total in least_total[count:]]
            kept.append(tail)
    return kept


def whole_pipelines(candidates: list[Stage], last_layer: int, devices: int, check_memory: bool) -> list[Tail]:
    by_start = useful_stages(candidates, check_memory)
    tails: dict[int, dict[int, list[Tail]]] = {last_layer + 1: {0: [(0.0, 0.0, 0, None, None)]}}
    steps = 0
    for start in sorted(by_start, reverse=True):
        found: dict[int, list[Tail]] = {}
        for used in sorted(
            {more + stage.devices for stage in by_start[start] for more in tails.get(stage.end_layer + 1, ())}
        ):
            if used > devices or (used == devices) != (start == 0):
                continue
            longer: list[Tail] = []
            for stage in by_start[start]:
                rests = tails.get(stage.end_layer + 1, {}).get(used - stage.devices, ())
                time_s, limit = stage.time_s, stage.max_successors
                steps += 1 + len(rests)
                longer += [
                    (rest[0] if rest[0] > time_s else time_s, rest[1] + time_s, rest[2] + 1, stage, rest)
                    for rest in rests
                    if rest[2] <= limit
                ]
            if steps > MAX_STEPS:
                raise TooLargeError
            if longer:
                found[used] = unbeaten(longer, check_memory)
        tails[start] = found
    return tails.get(0, {}).get(devices, [])


def best_plans(
    candidates: list[Stage], last_layer: int, devices: int, micro_batches: list[int]
) -> list[dict[str, Any]]:
    """For each number of micro-batches, the fastest plan that fits, and how fast one could be with memory to spare."""
    try:
        fitting = whole_pipelines(candidates, last_layer, devices, check_memory=True)
        unlimited = whole_pipelines(candidates, last_layer, devices, check_memory=False)
    except TooLargeError:
        return [{"micro_batches": count, "is_too_large": True} for count in micro_batches]
    plans = []
    for count in micro_batches:
        best = min(fitting, key=lambda tail: (latency(tail, count), tail[2]), default=None)
        plans.append(
            {
                "micro_batches": count,
                "latency_s": latency(best, count) if best else None,
                "stages": [stage._asdict() for stage in stages_of(best)] if best else None,
                "latency_ignoring_memory_s": min((latency(tail, count) for tail in unlimited), default=None),
            }
        )
    return plans


def model(dbt: Any, session: Any) -> Any:
    problems = dbt.ref("int_plan_problems").filter("has_submesh_sizes")
    rows = [
        {"run_id": run_id, **plan}
        for run_id, candidates, *settings in problems.project(
            "run_id, candidates, last_layer, devices, micro_batches"
        ).iter_rows()
        for plan in best_plans([Stage(**stage) for stage in candidates or []], *settings)
    ]
    stage = dict.fromkeys(Stage._fields[:5], "bigint")
    stage["time_s"] = "double"
    columns = {
        "run_id": "varchar",
        "micro_batches": "integer",
        "latency_s": "double",
        "latency_ignoring_memory_s": "double",
        "is_too_large": "boolean",
        "stages": [stage],
    }
    query = f"select unnest(from_json(?, '{json.dumps([columns])}'), max_depth := 2)"
    return session.sql(query, params=[json.dumps(rows)])
