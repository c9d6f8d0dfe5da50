"""The public sample files against their right answers."""

from collections import defaultdict

import pytest

from support import expected

RUNS = "(select * replace (substr(source_path, 8) as source_path) from dim_runs where source_path like 'energy/%')"


def by(rows, *columns):
    groups = defaultdict(list)
    for row in rows:
        groups[row[columns[0]] if len(columns) == 1 else tuple(row[column] for column in columns)].append(row)
    return groups


def close(value, scale=1):
    """The answers write 0 for the GPU of a run that had none, where the tables have NULL."""
    return pytest.approx(value * scale, rel=1e-9) if value else None


def test_only_the_two_cut_files_are_rejected_and_no_table_of_results_is_skipped(samples):
    files = by(samples.rows("select path, status from source_files where path like 'energy/%'"), "status")
    assert {file["path"].split("/", 3)[3] for file in files["rejected"]} == {
        "gpt2/benchmark.json",
        "distilgpt2/benchmark.json",
    }
    assert [file for file in files["skipped"] if file["path"].endswith((".csv", "report.json", "flat.json"))] == []


def test_optimum_runs(samples):
    runs = by(
        samples.rows(
            f"from {RUNS} left join internal.int_run_energy using (run_id) where format = 'optimum_benchmark'"
        ),
        "source_path",
    )
    answers = expected("optimum_runs.csv")
    assert len(runs) == len(answers) + 1  # and the run of release 0.0.1
    for answer in answers:
        (run,) = runs[answer["run"]]
        assert run["status"] == answer["status"]
        assert answer["model"] in (run["model"], None)
        assert run["queries"] == answer["queries"]
        assert run["reported_gpu_wh_per_1000_queries"] == close(answer["gpu_wh_per_1000_queries_reported"])
        assert run["gpu_wh_per_1000_queries"] == close(answer["gpu_wh_per_1000_queries"])
        assert run["total_wh_per_1000_queries"] == close(answer["total_wh_per_1000_queries"])
        assert run["gpu_j_per_token"] == close(answer["decode_gpu_j_per_token"])
        assert run["total_j_per_token"] == close(answer["decode_total_j_per_token"])


def test_optimum_phases(samples):
    energy = by(samples.rows(f"from {RUNS} inner join fct_energy using (run_id)"), "source_path", "phase")
    speed = by(samples.rows(f"from {RUNS} inner join fct_throughput using (run_id)"), "source_path", "phase")
    for answer in expected("optimum_phases.csv"):
        key = answer["run"], answer["phase"].replace("preprocess_dataset", "preprocess")
        assert (key in energy) == (answer["total_kwh"] is not None), key
        assert (key in speed) == (answer["latency_mean_s"] is not None), key
        for row in energy.get(key, []):
            for part in ("cpu", "ram", "gpu", "total"):
                assert (row[f"{part}_energy_wh"] or None) == close(answer[f"{part}_kwh"], 1000), key
            assert row["efficiency_unit"] == answer["efficiency_unit"]
            if answer["passes"]:
                assert (row["passes"], row["lost_passes"]) == (answer["passes"], answer["lost_passes"]), key
                assert row["corrected_gpu_energy_wh"] == close(answer["gpu_kwh_without_lost"], 1000)
                assert row["corrected_total_energy_wh"] == close(answer["total_kwh_without_lost"], 1000)
        for row in speed.get(key, []):
            assert row["latency_mean_s"] == close(answer["latency_mean_s"])
            assert (row["tokens_per_s"] or row["samples_per_s"]) == close(answer["throughput"])


def test_codecarbon_files(samples):
    query = f"""
        select source_path, count(*) as runs, sum(total_energy_wh) as wh, sum(gpu_energy_wh) as gpu_wh,
            sum(co2_kg) as kg, sum(duration_s) as s
        from {RUNS} inner join fct_energy using (run_id) where format = 'codecarbon' group by all
    """
    assert {row.pop("source_path"): row for row in samples.rows(query)} == {
        answer["file"]: {
            "runs": answer["runs"],
            "wh": close(answer["energy_kwh"], 1000),
            "gpu_wh": close(answer["gpu_energy_kwh"], 1000),
            "kg": close(answer["emissions_kg"]),
            "s": close(answer["duration_s"]),
        }
        for answer in expected("codecarbon_files.csv")
    }


def test_all_published_stars_and_ranks(samples):
    query = f"""
        select source_path, ranking.model, round(gpu_wh_per_1000_queries, 6), stars, rank, group_size
        from mart_energy_ranking as ranking inner join {RUNS} using (run_id) where format = 'energy_score_leaderboard'
    """
    answers = [
        (row["file"], row["model"], round(row["gpu_wh_per_1000_queries"], 6), *map(row.get, rest))
        for row in expected("energy_score_stars.csv")
        for rest in [("stars_published", "rank", "group_size")]
    ]
    assert len(answers) == 166
    assert sorted(tuple(row.values()) for row in samples.rows(query)) == sorted(answers)


def test_ml_energy_configurations(samples):
    query = f"""
        select source_path, task, model, hardware, batch_size, gpu_wh * 3600 as joules, gpu_j_per_token, mean_power_w
        from {RUNS} inner join internal.int_run_energy using (run_id) inner join fct_energy using (run_id)
        where format = 'ml_energy' order by source_path, joules, hardware, batch_size
    """
    answers = sorted(expected("mlenergy_configs.csv"), key=lambda row: (row["file"], row["gpu_j_per_item"]))
    for row, answer in zip(samples.rows(query), answers, strict=True):
        assert row == {
            "source_path": answer["file"],
            "task": answer["task"].replace("-", "_"),
            "model": answer["model"],
            "hardware": f"{answer['gpus']:g}x {answer['gpu']}".removeprefix("1x "),
            "batch_size": answer["batch"],
            "joules": close(answer["gpu_j_per_item"]),
            "gpu_j_per_token": close(answer["gpu_j_per_token"]),
            "mean_power_w": close(answer["mean_power_w"]),
        }


@pytest.fixture(scope="module")
def power_answers(samples):
    return [answer for answer in expected("nvidia_smi_energy.csv") if answer["column"] == "power.draw"]


def test_power_readings_of_each_gpu(samples, power_answers):
    query = f"""
        select source_path, device, count(power_w), max(power_w) from {RUNS} join fct_power using (run_id) group by all
    """
    assert sorted(tuple(row.values()) for row in samples.rows(query)) == sorted(
        (answer["file"], answer["gpu"], answer["samples"], answer["max_power_w"]) for answer in power_answers
    )


def test_energy_of_power_logs(samples, power_answers):
    query = f"select source_path, gpu_energy_wh from {RUNS} join fct_energy using (run_id) where format = 'nvidia_smi'"
    assert {row["source_path"]: row["gpu_energy_wh"] * 3600 for row in samples.rows(query)} == {
        file: pytest.approx(sum(answer["energy_j"] for answer in answers), rel=1e-5)
        for file, answers in by(power_answers, "file").items()
    }
