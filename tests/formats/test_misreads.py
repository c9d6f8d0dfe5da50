"""Files whose numbers are easy to misread. Those under cases/files are made up, in the shape of real ones."""

import pytest

from support import ROOT, write
from support.one_file import Read
from support.tables import Tables

CASES = ROOT / "tests" / "cases" / "files"
NAMES = "mlperf-errors mlperf-token-fields parts-no-total sglang-embedding sglang-multi-turn"
GAP = {
    "t.csv": "net,cpu,ram\ngap,,1\n",
    "benchhouse.yml": "tables: [{files: t.csv, units: Wh, columns: {model: net, cpu_energy: cpu, ram_energy: ram}}]",
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    sources = [CASES / name for name in NAMES.split()]
    return Tables(tmp_path_factory.mktemp("warehouse")).build(*sources, write(tmp_path_factory.mktemp("gap"), GAP))


def speeds(built, case, columns):
    rows = built.rows(
        f"select {columns} from fct_throughput as facts inner join dim_runs as runs using (run_id) "
        "where runs.source_name = ? order by all",
        case,
    )
    return [tuple(row.values()) for row in rows]


def test_errors_in_a_valid_mlperf_run_are_flagged(built):
    (row,) = built.rows("from mart_throughput_ranking where tokens_per_s = 290.5")
    assert row["flags"] == "errors_in_run"
    assert built.column("select reported_value from mart_findings where check_name = 'errors_in_run'") == [1500]


def test_mlperfs_token_figures_under_their_later_labels(built):
    assert speeds(built, "mlperf-token-fields", "tokens_per_s, tpot_mean_s") == [(46.7, 0.02), (1280, 0.02)]


def test_sglangs_zero_is_no_count(built):
    columns = "runs.task, phase, phase_role, tokens_per_s"
    assert speeds(built, "sglang-embedding", columns) == [("feature_extraction", "total", "work", 51200)]
    assert speeds(built, "sglang-multi-turn", columns) == [("text_generation", "output", "work", 1000)]


def test_results_past_a_long_server_info(tmp_path):
    (path,) = (CASES / "sglang-long-server-info").iterdir()
    (result,) = Read(tmp_path, path.name, path.read_bytes()).of("serving_results")
    assert result.output_throughput == 1000


def test_a_total_is_the_sum_of_all_mapped_parts(built):
    totals = built.rows("select model, total_energy_wh from fct_energy inner join dim_runs using (run_id)")
    assert dict(map(dict.values, totals)) == {"heron": 10, "stork": 11, "wren": 4, "robin": 3, "gap": None}
    assert built.column("select model from mart_energy_ranking where hardware = 'C1' order by rank") == [
        "robin",
        "wren",
    ]


def test_a_number_with_a_unit_keeps_its_point_among_decimal_commas(tmp_path):
    read = Read(tmp_path, "default.tsv", (CASES / "alpa-decimal-comma" / "default.tsv").read_bytes())
    (case,) = read.of("alpa_cases")
    assert (case.parameters_billions, case.mean_s) == (2.649, 3.712)
