"""Whether a predictor is right, and whether it picks the right config."""

import json
import random
import statistics

import pytest
from scipy.stats import spearmanr

from support import cli, write
from support.aceso_files import stock_pair
from support.tables import Tables

_chance = random.Random(5)
# For each study, (predicted, actual) ms of the configs of each size.
STUDIES = {
    f"ties{number}": {"1B": [(_chance.randint(1, 4), _chance.randint(1, 4)) for _ in range(8)]} for number in range(5)
} | {
    "two": {"1B": [(10, 20), (20, 10)]},
    "sizes": {"1B": [(11, 10)], "2B": [(21, 20)], "3B": [(31, 30)]},
    "mixed": {"1B": [(10, 15), (11, 10), (30, 30)], "2B": [(1, 1), (2, 2), (3, 3)], "3B": [(1, 9), (2, 1)]},
    "flat": {"1B": [(10, 10), (10, 12), (10, 11)]},
}


@pytest.fixture(scope="module")
def studies(tmp_path_factory):
    files = {}
    for study, sizes in STUDIES.items():
        for size, configs in sizes.items():
            for index, (predicted, actual) in enumerate(configs):
                files |= stock_pair(study, f"{study}_{index}", [(predicted, 200 + index)], [(0, actual, 201)], size)
    return Tables(tmp_path_factory.mktemp("warehouse")).build(write(tmp_path_factory.mktemp("studies"), files))


def summary(tables, study, metric="time"):
    return tables.row("from mart_prediction_summary where ends_with(study, ?) and metric = ?", f"/{study}", metric)


@pytest.mark.parametrize("study", [name for name in STUDIES if name.startswith("ties")])
def test_correlation_with_ties_is_scipys(studies, study):
    configs = STUDIES[study]["1B"]
    row = summary(studies, study)
    assert row["rank_correlation"] == pytest.approx(spearmanr(*zip(*configs, strict=True)).statistic)
    errors = [100 * (predicted - actual) / actual for predicted, actual in configs]
    assert (row["mape_pct"], row["bias_pct"]) == pytest.approx(
        (statistics.mean(map(abs, errors)), statistics.mean(errors))
    )


@pytest.mark.parametrize(
    ("study", "correlation", "regret"),
    [("two", None, None), ("sizes", None, None), ("mixed", 0.75, 25), ("flat", None, 20)],
)
def test_a_choice_is_among_three_or_more_configs_of_one_size(studies, study, correlation, regret):
    row = summary(studies, study)
    assert (row["rank_correlation"], row["regret_pct"]) == pytest.approx((correlation, regret))


def test_memory_has_no_regret_and_says_how_often_it_is_too_low(studies):
    row = summary(studies, "flat", "memory")
    assert (row["regret_pct"], row["underpredicted_pct"]) == (None, pytest.approx(100 / 3))


def test_the_command_prints_the_summary_or_the_pairs(studies):
    printed = cli("predictions", "--warehouse", studies.folder).stdout
    assert "aceso gpt time 3 8.59 -8.59 67 20" in [" ".join(line.split()) for line in printed.splitlines()]
    pairs = json.loads(cli("predictions", "--pairs", "--format", "json", "--warehouse", studies.folder).stdout)
    assert len(pairs) == 2 * sum(len(configs) for sizes in STUDIES.values() for configs in sizes.values())
