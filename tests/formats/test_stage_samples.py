"""Real files against answers that were worked out without benchhouse."""

import pytest

from support import SAMPLES, expected, needs_samples, write
from support.alpa_files import cost_file
from support.tables import Tables

MIB = 2**20
pytestmark = needs_samples


@pytest.fixture(scope="module")
def fork(tmp_path_factory):
    """Without the stock tree, which holds copies of its files."""
    return Tables(tmp_path_factory.mktemp("fork")).build(SAMPLES / "stages/zzhx1__Ascend-aceso")


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    return Tables(tmp_path_factory.mktemp("stock")).build(SAMPLES / "stages/generated")


def scaled(value, factor):
    return None if value is None else value * factor


@pytest.mark.parametrize("tree", ["fork", "stock"])
def test_aceso_pairs_and_their_stages(request, tree):
    tables = request.getfixturevalue(tree)
    rows = tables.rows("from mart_prediction_error where error_pct is not null")
    found = {(row["config_name"], row["metric"]): row for row in rows}
    assert len(rows) == 2 * len(expected("aceso_pairs.csv"))
    for pair in expected("aceso_pairs.csv"):
        time, memory = found[pair["config"], "time"], found[pair["config"], "memory"]
        assert [time["predicted"] * 1000, time["actual"] * 1000] == pytest.approx(
            [pair["predicted_time_ms"], pair["actual_time_ms"]]
        )
        sizes = ["predicted", "predicted_normal_bytes", "predicted_reserved_bytes", "actual", "predicted_max_bytes"]
        names = ["predicted_memory", "predicted_normal", "predicted_extra", "actual_memory", "predicted_max_memory"]
        assert [memory[size] / MIB for size in sizes] == pytest.approx([pair[f"{name}_mib"] for name in names])
        assert [time["error_pct"], memory["error_pct"], memory["memory_stage"]] == pytest.approx(
            [pair["time_error_pct"], pair["memory_error_pct"], pair["memory_stage"]], abs=1e-4
        )
        assert time["flags"] == ("inferred_pair" if tree == "fork" else None)
    query = """
        select count(*), 1000 * max(time_s), max(memory_bytes) / 2 ^ 20, min(memory_bytes) / 2 ^ 20
        from fct_stage_timing where run_id = ? and stage = ?
    """
    for stage in expected("aceso_pair_stages.csv"):
        pair = found[stage["config"], "time"]
        names = ["ranks", "actual_time_ms", "actual_memory_mib", "actual_memory_min_rank_mib"]
        measured = list(tables.row(query, pair["measured_run_id"], stage["stage"]).values())
        assert measured == pytest.approx([stage[name] for name in names])
        predicted = list(tables.row(query, pair["run_id"], stage["stage"]).values())[1:3]
        assert predicted == pytest.approx([stage["predicted_time_ms"], stage["predicted_memory_mib"]])


def test_aceso_measurements_without_predictions(samples):
    query = """
        select count(distinct stage), count(*), max(batch_size), 1000 * max(time_s), max(memory_bytes) / 2 ^ 20
        from fct_stage_timing join dim_runs using (run_id) where source_path = ? and config_name = ?
    """
    for run in expected("aceso_measured_only.csv"):
        found = samples.row(query, f"stages/{run.pop('folder')}", run.pop("config"))
        assert list(found.values()) == pytest.approx(list(run.values()))


def test_acesos_reference_tables(samples):
    for pair in expected("aceso_reference_error.csv"):
        query = "from mart_prediction_error where ends_with(source_path, ?) and model = ?"
        row = samples.row(query, f"results/ref/{pair['file']}", f"{pair['model']}_{pair['size']}")
        unit = 1 if pair["metric"] == "time" else MIB
        assert [row["actual"] / unit, row["predicted"] / unit, row["error_pct"]] == pytest.approx(
            [pair["actual"], pair["predicted"], pair["error_pct"]], abs=1e-4
        )
        query = "select mape_pct from mart_prediction_summary where study = ? and model_family = ? and metric = ?"
        assert samples.value(query, row["study"], pair["model"], pair["metric"]) == pytest.approx(
            pair["file_mape_pct"], abs=1e-4
        )


def test_alpa_stages(samples):
    rows = samples.rows("""
        select
            parse_filename(source_path) as file, start_layer, end_layer, submesh, sharding_config as config,
            stages.status, count(module) as modules_present, forward_time_s as forward_cost_s,
            backward_time_s as backward_cost_s, time_s as compute_cost_s,
            max(peak_memory_bytes) filter (module = 0) as forward_peak_bytes,
            max(peak_memory_bytes) filter (module = 1) as backward_peak_bytes, max_module_peak_bytes,
            stages.available_memory_bytes as available_bytes, initial_memory_bytes as initial_bytes,
            memory_bytes as stage_peak_bytes, intermediate_memory_bytes as intermediate_bytes, max_n_succ_stages
        from fct_stage_timing as stages
        join dim_runs using (run_id)
        left join fct_stage_modules using (run_id, start_layer, end_layer, submesh, sharding_config)
        where format = 'alpa_profile'
        group by all order by all
    """)
    assert rows == [pytest.approx(row, abs=1e-12) for row in expected("alpa_stage_stats.csv")]


def assert_plan(row, answer):
    column = "latency_s" if answer["memory_check"] else "latency_ignoring_memory_s"
    assert row[column] == pytest.approx(answer["best_latency_s"], abs=1e-6)
    if answer["memory_check"]:
        assert (row["plan"], row["stage_count"]) == (answer["plan"], answer["num_stages"])


def test_best_plans_of_real_profiles(samples, tables):
    answers = expected("alpa_best_plans.csv")
    (other,) = [answer for answer in answers if answer["num_devices"] != 4]
    tables.build(next(SAMPLES.rglob(other["file"])), devices=f"{other['num_devices']:.0f}")
    query = "from mart_pipeline_plans where ends_with(source_path, ?) and micro_batches = ? and devices = ?"
    for answer in answers:
        built = tables if answer is other else samples
        assert_plan(built.row(query, answer["file"], answer["num_micro_batches"], answer["num_devices"]), answer)


def test_best_plans_of_invented_costs(tables, tmp_path):
    rows = [list(row.values()) for row in expected("alpa_dp_invented_costs.csv")]
    costs = cost_file({tuple(map(int, row[:4])): row[4:] for row in rows})
    files = {f"{devices}/compute-cost-2026-01-0{devices}-09-00-00.npy": costs for devices in (2, 3, 4)}
    tables.build(write(tmp_path, files | {"benchhouse.yml": "paths: ['{devices}/*']"}))
    query = "from mart_pipeline_plans where devices = ? and micro_batches = ?"
    for answer in expected("alpa_dp_invented_plans.csv"):
        assert_plan(tables.row(query, answer["num_devices"], answer["num_micro_batches"]), answer)


def test_alpa_benchmark_tables(samples):
    query = """
        select
            count(*) as data_rows, count(*) filter (status = 'ok') as ok_rows,
            count(*) filter (status = 'failed') as failed_rows,
            sum(tflops_per_device) as sum_ok_tflops, max(tflops_per_device) as max_tflops
        from fct_throughput join dim_runs using (run_id) where source_path = ?
    """
    for answer in expected("alpa_benchmark_tsv.csv"):
        found = samples.row(query, f"stages/{answer['file']}")
        assert found == pytest.approx({name: answer[name] for name in found})


def test_scopes(samples):
    rows = samples.rows("""
        select count(*), count(*) filter (dtype = 'float64'), min(created_at)::varchar, max(created_at)::varchar
        from dim_scopes group by source_path order by source_path
    """)
    assert [tuple(row.values()) for row in rows] == [
        (66, 46, "2024-01-05 23:02:14", "2024-08-24 04:47:32"),
        (41, 29, "2025-02-17 17:33:12", "2025-04-12 23:11:44"),
    ]
    query = (
        "select count(*) from dim_scopes where machine_index is not null group by machine_index order by machine_index"
    )
    assert samples.column(query) == [10, 10, 11, 10]
    assert samples.value("select count(distinct cpu_name) from dim_scopes join dim_machines using (machine_id)") == 4
    assert (
        samples.value("select created_at::date::varchar from dim_scopes where scope_id ^@ '71351e67'") == "2025-03-01"
    )


def test_no_result_is_left_out(samples):
    unread = samples.rows("""
        select path, status from source_files
        where status != 'read' and regexp_matches(path, '^(stages|scopes)/') and (
            status = 'rejected'
            or not regexp_matches(path, 'SOURCES|\\.txt$|/ref/(e2e|search_cost)|/search/gpt/|NeuSight|guesstimator')
        )
    """)
    assert unread == []
