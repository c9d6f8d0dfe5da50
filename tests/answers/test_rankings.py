import pytest

from support import expected, write
from support.benchmark_files import around, bench_json, bench_test, energy_config_row, energy_task, serve_result
from support.results import energy_config, energy_run
from support.tables import Tables


@pytest.fixture(scope="module")
def ranked(tmp_path_factory):
    files = {
        "bench.json": bench_json(
            bench_test(around(100, 2), "first"),
            bench_test(around(99.5, 2), "second"),
            bench_test(around(99, 2), "third"),
            bench_test(around(80), "apart"),
            bench_test([79.9], "once"),
            bench_test(around(50, 2), "low"),
            bench_test(around(49.9, 2), "lower"),
            bench_test(around(500), "deep", n_depth=4096),
        ),
        "servers/benchhouse.yml": "labels: {hardware: G1}",
        "servers/all.json": "".join(
            [
                serve_result("slow-answers", rate=10, duration=100, tpot_ms=30),
                serve_result("quick-answers", rate=10, duration=103),
                serve_result("queueing", rate=10, duration=150, ttft_ms=25_000),
                serve_result("dropping", rate=10, duration=100, tpot_ms=1, completed=950),
                serve_result("unlimited", duration=20),
            ]
        ),
        **{f"unnamed/{gpu}/result.json": serve_result("same", rate=1, duration=1000 + gpu) for gpu in range(4)},
        "tasks/benchhouse.yml": "labels: {price_per_hour: 3.6}",
        "tasks/chat.json": energy_task(
            energy_config_row("a/small", 8, 1000, 8, 0.4),
            energy_config_row("a/small", 64, 4000, 16, 0.15),
            energy_config_row("a/small", 512, 5000, 100, 0.1),
            energy_config_row("a/large", 64, 2000, 20, 0.3),
        ),
        **energy_run("runs/a/2026-03-01-10-00-00", 0.001, model="a"),
        **energy_run("runs/a/2026-03-02-10-00-00", 0.006, model="a"),
        **energy_run("runs/b/2026-03-01-10-00-00", 0.002, model="b"),
        "runs/b/2026-03-02-10-00-00/benchmark_config.json": energy_config("b"),
        **energy_run("runs/c/2026-03-01-10-00-00", 0.012, model="c"),
    }
    return Tables(tmp_path_factory.mktemp("warehouse")).build(write(tmp_path_factory.mktemp("runs"), files))


def table(ranked, query):
    return [tuple(row.values()) for row in ranked.rows(query)]


def test_the_latest_good_run_ranks_even_if_it_is_worse(ranked):
    query = "select model, rank, stars, flags from mart_energy_ranking where task = 'text_classification'"
    assert table(ranked, query) == [("b", 1, 5, "latest_run_failed"), ("a", 2, 3, None), ("c", 3, 1, None)]


def test_ties_need_repeats_and_other_work_is_another_group(ranked):
    query = """select model, rank, is_tied, tied_with_rank from mart_throughput_ranking
        where comparison_group like 'llama_bench%' order by group_size desc, rank"""
    assert table(ranked, query) == [
        ("first", 1, True, 2),
        ("second", 2, True, 1),
        ("third", 3, True, 1),
        ("apart", 4, False, None),
        ("once", 5, False, None),
        ("low", 6, True, 7),
        ("lower", 7, True, 6),
        ("deep", 1, False, None),
    ]


def test_servers_that_keep_up_rank_by_latency_and_before_the_others(ranked):
    query = """select rank, model, keeps_up, ranked_by, round(request_latency_s, 1) from mart_throughput_ranking
        where offered_requests_per_s = 10 order by rank"""
    assert table(ranked, query) == [
        (1, "quick-answers", True, "request_latency_s", 1.1),
        (2, "slow-answers", True, "request_latency_s", 3.1),
        (3, "dropping", False, "tokens_per_s", 0.2),
        (4, "queueing", False, "tokens_per_s", 26.0),
    ]
    query = "select group_size, keeps_up, ranked_by from mart_throughput_ranking where model = 'unlimited'"
    assert table(ranked, query) == [(1, None, "tokens_per_s")]


def test_unknown_hardware_never_equals_unknown(ranked):
    assert ranked.column("select group_size from mart_throughput_ranking where model = 'same'") == [4] * 4


@pytest.fixture
def rank(ranked, command):
    return lambda *arguments, **options: command("rank", *arguments, "-w", ranked.folder, **options)


def picks(done):
    return [(row["model"], row["batch_size"]) for row in done.rows]


def test_each_models_best_is_chosen_within_the_limits(rank):
    chat = ["energy", "--work", "chat", "-f", "json"]
    assert picks(rank(*chat)) == [("a/small", 512), ("a/large", 64)]
    assert len(picks(rank(*chat, "--all"))) == 4
    limited = rank(*chat, "--by", "gpu_j_per_token", "--max", "itl_p99_s=32ms")
    assert picks(limited) == [("a/small", 64)]
    assert limited.rows[0]["itl_p99_s"] == 0.032
    assert "2 setups beyond the limits" in limited.err
    assert picks(rank(*chat, "--min", "tokens_per_s=3000", "--all", "--top", "1")) == [("a/small", 512)]
    assert picks(rank(*chat, "--model", "LARGE", "--model", "other", "--hardware", "g1")) == [("a/large", 64)]


def test_another_figure_gives_other_ranks(rank):
    done = rank("throughput", "--work", "chat", "--by", "itl_p50_s", "--max", "cost_per_million_tokens=1", "-f", "json")
    assert [(row["rank"], row["batch_size"], row["ranked_by"]) for row in done.rows] == [
        (1, 8, "itl_p50_s"),
        (3, 64, "itl_p50_s"),
    ]
    assert picks(rank("energy", "--by", "tokens_per_s", "--top", "1", "-f", "json")) == [("a/small", 512)]


def test_a_setup_that_was_not_measured_does_not_pass_a_limit(rank):
    shown = rank("energy", "--max", "ttft_p99_s=0.5").out
    assert "No ranked setup passes" in shown
    assert "7 setups with no ttft_p99_s" in shown


def test_the_table_shows_ties_and_why_runs_are_missing(rank):
    assert "rank 7" in next(line for line in rank("throughput").out.splitlines() if " low " in line)
    assert "1 run could not be ranked: failed (1)." in rank("energy").out
    assert "No ranked setup passes" in rank("energy", "--model", "it's").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--max", "ttft_p99=1"], "Did you mean ttft_p99_s"),
        (["--by", "1; select 1"], "there is no figure"),
        (["--max", "ttft_p99_s"], "a limit is FIGURE=NUMBER"),
        (["--max", "ttft_p99_s=0,5"], "a limit is FIGURE=NUMBER"),
        (["--min", "tokens_per_s=5ms"], "Only times take"),
    ],
)
def test_mistakes(rank, arguments, message):
    assert message in rank("energy", *arguments, status=2).err


def test_stars_are_those_of_the_public_leaderboard(samples):
    query = "select model, stars, rank from mart_energy_ranking where comparison_group like 'energy_score_leaderboard%'"
    assert sorted(table(samples, query)) == sorted(
        (row["model"], row["stars_published"], row["rank"]) for row in expected("energy_score_stars.csv")
    )
