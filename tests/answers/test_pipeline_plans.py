"""The best pipeline of an Alpa profile."""

import csv
import io
import random
import runpy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import ROOT, cli, write
from support.alpa_files import StageProfileResult, cost_file, module, npy, stage
from support.tables import Tables

PLANNER = runpy.run_path(str(ROOT / "models/intermediate/compare/plans/int_pipeline_plans.py"))
Stage, best_plans = PLANNER["Stage"], PLANNER["best_plans"]


def every_plan(candidates, start, layers, devices):
    if start == layers and devices == 0:
        yield []
    for first in candidates:
        if first.start_layer == start and first.devices <= devices:
            for rest in every_plan(candidates, first.end_layer + 1, layers, devices - first.devices):
                yield [first, *rest]


def fits(plan):
    return all(after <= own.max_successors for after, own in enumerate(reversed(plan)))


def latency(plan, micro_batches):
    return sum(own.time_s for own in plan) + (micro_batches - 1) * max(own.time_s for own in plan)


def random_candidates(seed, layers):
    """Coarse costs, so that there are ties."""
    chance = random.Random(seed)
    return [
        Stage(start, end, submesh, config, 2**submesh, chance.randint(1, 9) * (1 + end - start), chance.randint(-1, 3))
        for start in range(layers)
        for end in range(start, layers)
        for submesh in range(3)
        for config in range(2)
        if chance.random() < 0.6
    ]


@given(seed=st.integers(0, 10**6), layers=st.integers(2, 6), devices=st.integers(1, 8))
def test_the_planner_agrees_with_trying_every_plan(seed, layers, devices):
    candidates = random_candidates(seed, layers)
    plans = list(every_plan(candidates, 0, layers, devices))
    fitting = list(filter(fits, plans))
    for best in best_plans(candidates, layers - 1, devices, [1, 2, 7, 1024]):
        count = best["micro_batches"]
        assert best["latency_s"] == min((latency(plan, count) for plan in fitting), default=None)
        assert best["latency_ignoring_memory_s"] == min((latency(plan, count) for plan in plans), default=None)
        if fitting:
            chosen = [Stage(**own) for own in best["stages"]]
            assert chosen in fitting
            assert latency(chosen, count) == best["latency_s"]


def test_32_equal_layers_are_split_evenly_over_16_devices():
    candidates = [
        Stage(start, end, submesh, 0, 2**submesh, (1 + end - start) / 1.5**submesh, 99)
        for start in range(32)
        for end in range(start, 32)
        for submesh in range(5)
    ]
    (best,) = best_plans(candidates, 31, 16, [1024])
    assert (len(best["stages"]), best["latency_s"]) == (16, 32 + 1023 * 2)


def test_a_search_that_is_too_large_is_given_up(monkeypatch):
    monkeypatch.setitem(best_plans.__globals__, "MAX_STEPS", 10)
    assert best_plans(random_candidates(1, 6), 5, 8, [4]) == [{"micro_batches": 4, "is_too_large": True}]


def layer(index, available):
    """Two of these peak at 56 bytes, at the end of the backward pass, and keep 30 between the passes."""
    weights, kept = {f"w{index}": 5}, {f"kept{index}": 10}
    return StageProfileResult(
        module(1, weights | {f"x{index}": 2}, kept | {f"x{index + 1}": 2}, available=available),
        module(2, weights | kept | {f"dx{index + 1}": 2}, {f"dx{index}": 2}, buffer=20, available=available),
    )


TWO_LAYERS = {(0, 0, 0, 0): stage(4), (1, 1, 0, 0): stage(6), (0, 1, 1, 0): stage(8)}
PROFILES = {
    "assumed": (npy(TWO_LAYERS), ""),
    "tight": (npy(TWO_LAYERS | {(0, 0, 0, 0): stage(4, 0), (0, 1, 1, 0): stage(9)}), "micro_batches: 8"),
    "full": (npy({(0, 0, 0, 0): stage(4, -1)}), "micro_batches: 8"),
    "uncovered": (npy({(0, 0, 0, 0): stage(4), (1, 1, 0, 0): StageProfileResult(None, None)}), "micro_batches: 8"),
    "hosts": (npy({(0, 0, 2, 0): stage(4)}), "micro_batches: 1, submesh_devices: '8,16,24'"),
    "mislabelled": (npy({(0, 0, 2, 0): stage(5)}), "micro_batches: 1, submesh_devices: many"),
    "layers": (npy({(index, 0, 0): layer(index, 86) for index in range(2)}), "micro_batches: 2"),
    "layers_full": (
        npy({(index, 0, 0): layer(index, 85) for index in range(2)} | {(0, 0, 1): stage(1)}),
        "devices: 1, micro_batches: 2",
    ),
    "inference": (
        npy({(0, 0, 0, size): StageProfileResult(module(1 / size, {"w": size}, available=2)) for size in (1, 2, 4)}),
        "micro_batches: 4",
    ),
    "costs": (cost_file({(0, 0, 0, 0): (1, 1), (1, 1, 0, 0): (2, 0)}), "micro_batches: 3, devices: 2"),
}


@pytest.fixture(scope="module")
def planned(tmp_path_factory):
    files = {}
    for name, (profile, labels) in PROFILES.items():
        files |= {f"{name}/profile-results.npy": profile, f"{name}/benchhouse.yml": f"labels: {{{labels}}}"}
    return Tables(tmp_path_factory.mktemp("warehouse")).build(write(tmp_path_factory.mktemp("profiles"), files))


def test_without_labels_the_settings_are_assumed(planned):
    rows = planned.rows("from mart_pipeline_plans where source_path like 'assumed/%'")
    assert [row["micro_batches"] for row in rows] == [2**power for power in range(11)]
    assert {(row["devices"], row["is_devices_assumed"], row["is_micro_batches_assumed"]) for row in rows} == {
        (2, True, True)
    }
    one, _, four = rows[:3]
    assert (one["latency_s"], one["stage_count"], one["bubble_pct"]) == (8, 1, 0)
    assert (four["latency_s"], four["plan"], four["bottleneck_stage"]) == (28, "0:0:0:0 1:1:0:0", 1)
    assert four["bubble_pct"] == pytest.approx(100 * (1 - 40 / 56))


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("tight", {"latency_s": 72, "latency_ignoring_memory_s": 52, "is_micro_batches_assumed": False}),
        ("full", {"latency_s": None, "stage_count": None, "no_plan_reason": "no plan fits in memory"}),
        ("uncovered", {"latency_s": None, "latency_ignoring_memory_s": None, "layers": 2}),
        ("hosts", {"latency_s": 4, "devices": 24}),
        ("mislabelled", {"no_plan_reason": "the label submesh_devices must give a size for every submesh"}),
        ("layers", {"latency_s": 12, "plan": "0:1:0:0", "is_memory_checked": True}),
        ("layers_full", {"latency_s": None, "latency_ignoring_memory_s": 12}),
        ("inference", {"latency_s": 2, "latency_ignoring_memory_s": 1}),
        ("costs", {"latency_s": 7, "stage_count": 2, "is_devices_assumed": False}),
    ],
)
def test_plan(planned, name, wanted):
    row = planned.row("from mart_pipeline_plans where source_path like ?", f"{name}/%")
    assert {column: row[column] for column in wanted} == wanted


def test_the_command_prints_plans_and_why_there_is_none(planned):
    printed = cli("plans", "--warehouse", planned.folder).stdout
    assert "0 on 1 | 1 on 1" in printed
    assert "full/profile-results.npy (layers: 1, devices: 1): no plan fits in memory." in printed
    assert "micro_batches=N" in printed
    rows = list(csv.DictReader(io.StringIO(cli("plans", "--warehouse", planned.folder, "--format", "csv").stdout)))
    assert len(rows) == 11 + len(PROFILES) - 1


def test_commands_say_when_there_is_nothing_to_show(tables, tmp_path):
    tables.build(write(tmp_path, {"Run01.csv": "attr,env,threads,d1t1,d1t2\nfft,default,0,1,1\n"}))
    assert "no Alpa profile" in cli("plans", "--warehouse", tables.folder).stdout
    assert "No prediction has a measurement" in cli("predictions", "--warehouse", tables.folder).stdout
