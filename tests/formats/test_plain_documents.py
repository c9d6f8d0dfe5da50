"""Decoding a plain report or config straight into its types gives what the general way gives, or gives up."""

import json

import pytest

from benchhouse_ingest.readers.optimum.config import plain_config, read_config
from benchhouse_ingest.readers.optimum.report import plain_phases, read_phases

PHASE = {"energy": {"unit": "kWh", "gpu": 1, "total": 2.5}, "latency": None, "measures": [{"gpu": 0.5}]}
CONFIG = {"backend": {"model": "org/name", "device": "cuda:0"}, "model": "older", "task": "text-generation"}


def test_a_plain_report():
    report = {"prefill": PHASE, "decode": PHASE, "per_token": {"energy": None}}
    assert plain_phases(json.dumps(report).encode()) == read_phases(report)


@pytest.mark.parametrize(
    "other",
    [
        {"decode": {"memory": {}}},
        {"decode": {"memory": {"unknown": 1}}},
        {"decode": {"energy": {"unit": "J"}}},
        {"decode": {"energy": {"gpu": "1"}}},
        {"decode": {"energy": {"gpu": float("nan")}}},
        {"report": {"decode": PHASE}},
        {"traceback": "Error"},
    ],
)
def test_a_report_in_doubt_is_left_to_the_general_way(other):
    assert plain_phases(json.dumps({"prefill": PHASE} | other).encode()) is None


@pytest.mark.parametrize("config", [CONFIG, CONFIG | {"scenario": {"num_samples": "1"}}])
def test_a_plain_config(config):
    plain, general = plain_config(json.dumps(config).encode()), read_config(config)
    assert (plain.model, plain.task, plain.settings) == ("org/name", "text-generation", general.settings)


@pytest.mark.parametrize("other", [{"report": {"prefill": PHASE}}, {"backend": None}])
def test_a_config_in_doubt_is_left_to_the_general_way(other):
    assert plain_config(json.dumps(CONFIG | other).encode()) is None
