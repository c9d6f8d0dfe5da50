"""Times the pipeline planner on generated profiles, for all eleven numbers of micro-batches."""

import random
import runpy
import time
from pathlib import Path
from typing import Any

PLANNER = runpy.run_path(str(Path(__file__).parents[1] / "models/intermediate/compare/plans/int_pipeline_plans.py"))
MICRO_BATCHES = [2**power for power in range(11)]


def candidates(layers: int, devices: int) -> list[Any]:
    """Every run of layers on every submesh. More devices are less efficient, and a slower sharding saves memory."""
    chance = random.Random(1)
    work = [chance.uniform(0.8, 1.2) for _ in range(layers)]
    return [
        PLANNER["Stage"](
            start,
            end,
            submesh,
            config,
            2**submesh,
            sum(work[start : end + 1]) / 2**submesh * (1 + 0.08 * submesh + 0.05 * config) * chance.uniform(1, 1.1),
            int(layers * 2**submesh * (1 + 0.3 * config) / (1 + end - start)) - 2,
        )
        for start in range(layers)
        for end in range(start, layers)
        for submesh in range(devices.bit_length())
        for config in range(submesh + 2)
    ]


def main() -> None:
    print("| layers | devices | candidate stages | CPU seconds |\n| --- | --- | --- | --- |")
    for layers, devices in [(12, 8), (32, 16), (32, 64), (64, 32)]:
        stages = candidates(layers, devices)
        started = time.process_time()
        plans = PLANNER["best_plans"](stages, layers - 1, devices, MICRO_BATCHES)
        seconds = time.process_time() - started
        assert all(plan.get("latency_s") for plan in plans), "the planner found no plan"
        print(f"| {layers} | {devices} | {len(stages):,} | {seconds:.2g} |")


if __name__ == "__main__":
    main()
