"""Candidate stages for a profile that was made layer by layer: every run of layers on one submesh and sharding.

Costs add up. Memory does not, as layers share variables and free them, so the passes are followed step by step.
"""

import itertools
import json
from collections.abc import Iterator
from typing import Any, NamedTuple

COLUMNS = {
    "run_id": "varchar",
    "start_layer": "bigint",
    "end_layer": "bigint",
    "submesh": "bigint",
    "sharding_config": "bigint",
    "time_s": "double",
    "spare_bytes": "double",
    "intermediate_memory_bytes": "double",
}


class Module(NamedTuple):
    cost_s: float
    inputs: dict[str, int]
    outputs: dict[str, int]
    donated: list[str]
    gradients: list[str]
    buffer_bytes: int
    initial: dict[str, int]
    available_bytes: int


def read_module(row: dict[str, Any]) -> Module:
    def sizes(side: str) -> dict[str, int]:
        pairs = zip(row[f"{side}_names"] or [], row[f"{side}_sizes_bytes"] or [], strict=False)
        return {name: size or 0 for name, size in pairs}

    def gradients(side: str) -> list[str]:
        positions = set(row[f"acc_grad_{side}s_indices"])
        return [name for position, name in enumerate(row[f"{side}_names"]) if position in positions]

    return Module(
        cost_s=row["compute_cost_s"],
        inputs=sizes("invar"),
        outputs=sizes("outvar"),
        donated=list(itertools.compress(row["invar_names"], row["donated_invars"])),
        gradients=gradients("invar") + gradients("outvar"),
        buffer_bytes=row["temp_buffer_bytes"] or 0,
        initial=sizes("initial_var"),
        available_bytes=row["available_memory_bytes"] or 0,
    )


def inputs_from_outside(modules: list[Module]) -> dict[str, int]:
    """What a pass is given. It cannot free that before its end."""
    given: dict[str, int] = {}
    made: set[str] = set()
    for module in modules:
        given |= {name: max(size, given.get(name, 0)) for name, size in module.inputs.items() if name not in made}
        made.update(module.outputs)
    return given


def memory(layers: list[list[Module]]) -> tuple[int, int | None]:
    """The bytes left free at the peak, and those kept of each micro-batch between the passes (None for inference)."""
    passes = [[layer[0] for layer in layers]]
    if len(layers[0]) > 1:
        passes.append([layer[1] for layer in reversed(layers)])
    steps = list(itertools.chain(*passes))
    needed_until = {name: step for step, module in enumerate(steps) for name in module.inputs}
    needed_until |= {name: len(steps) for module in steps for name in module.gradients}
    live: dict[str, int] = {}
    step, peak, kept = -1, 0, []
    for modules in passes:
        given = inputs_from_outside(modules)
        live |= given
        for module in modules:
            step += 1
            live |= {name: size for name, size in module.inputs.items() if size > live.get(name, 0)}
            live |= module.outputs
            for name in module.donated:
                live.pop(name, None)
            peak = max(peak, sum(live.values()) + module.buffer_bytes)
            for name in (module.inputs.keys() | module.outputs.keys()) - given.keys():
                if needed_until.get(name, 0) <= step:
                    live.pop(name, None)
        live = {name: size for name, size in live.items() if needed_until.get(name, 0) > step}
        kept.append(sum(live.values()))
    initial = {name: size for module in passes[0] for name, size in module.initial.items()}
    spare = min(module.available_bytes for module in steps) - peak - sum(initial.values())
    return spare, kept[0] if len(passes) > 1 else None


def joined(layers: dict[int, list[Module]]) -> Iterator[tuple[int, int, float, int, int | None]]:
    for start in layers:
        span, cost, end = [layers[start]], sum(module.cost_s for module in layers[start]), start + 1
        spare: int = 0
        while end in layers and len(layers[end]) == len(span[0]) <= 2:
            span.append(layers[end])
            cost += sum(module.cost_s for module in layers[end])
            if spare >= 0:  # layers that overflow the device still do with one more
                spare, kept = memory(span)
            yield start, end, cost, spare, kept
            end += 1


def model(dbt: Any, session: Any) -> Any:
    modules = dbt.ref("int_layer_modules")
    profiles: dict[tuple[str, int, int], dict[int, list[Module]]] = {}
    for values in modules.order("run_id, submesh, sharding_config, start_layer, module").fetchall():
        row = dict(zip(modules.columns, values, strict=True))
        layers = profiles.setdefault((row["run_id"], row["submesh"], row["sharding_config"]), {})
        layers.setdefault(row["start_layer"], []).append(read_module(row))
    rows = [
        dict(zip(COLUMNS, (run_id, start, end, submesh, config, *figures), strict=True))
        for (run_id, submesh, config), layers in profiles.items()
        for start, end, *figures in joined(layers)
    ]
    query = f"select unnest(from_json(?, '{json.dumps([COLUMNS])}'), max_depth := 2)"
    return session.sql(query, params=[json.dumps(rows)])
