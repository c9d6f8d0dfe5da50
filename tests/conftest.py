import os

import pytest
from hypothesis import settings

from benchhouse.runner.plan import load_plan
from support import ROOT, SAMPLES, cli
from support.tables import Tables

os.environ |= {"DO_NOT_TRACK": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


def pytest_configure(config):
    """Changed models are compiled once, before the workers start."""
    if not hasattr(config, "workerinput"):
        load_plan()


@pytest.fixture
def tables(tmp_path_factory):
    """An empty warehouse: `tables.build(folder, label=value)`, then `tables.rows(sql)`."""
    return Tables(tmp_path_factory.mktemp("warehouse"))


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    """The tables of all public sample files."""
    if not SAMPLES.is_dir():
        pytest.skip("the public sample files are not beside the checkout")
    return Tables(tmp_path_factory.mktemp("samples")).build(SAMPLES)


@pytest.fixture(scope="session")
def examples(tmp_path_factory):
    """The tables of examples/, built by the real command. Tests must not change them."""
    built = Tables(tmp_path_factory.mktemp("examples"))
    cli("build", ROOT / "examples", "--warehouse", built.folder)
    return built
