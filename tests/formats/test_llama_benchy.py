import json

import pytest

from support import ROOT, write
from support.llama_bench import table
from support.one_file import Read
from support.tables import Tables

CASE = ROOT / "tests" / "cases" / "files" / "llama-benchy"
SINGLE, CACHED = ((CASE / name).read_text(encoding="utf-8") for name in ("single.md", "cached.md"))
HEADER = "".join(SINGLE.splitlines(keepends=True)[:2])
COLUMNS = "phase", "tokens_per_s", "tokens", "ttft_mean_s", "concurrency", "workload"


def row(test, rate):
    return f"| org/m | {test} | {rate:.2f} ± 1.00 | | | | |\n"


def report(**changes):
    def figure(mean):
        return {"mean": mean, "std": 1.0, "values": [mean - 1, mean + 1]}

    test = {"concurrency": 1, "context_size": 0, "prompt_size": 64, "response_size": 8}
    test |= {"is_context_prefill_phase": False, "pp_throughput": figure(900.001), "tg_throughput": figure(30.001)}
    suite = {"version": "0.4.0", "timestamp": "2031-03-04 10:00:09Z", "latency_mode": "api", "latency_ms": 1.27}
    return json.dumps(suite | {"model": "org/m", "benchmarks": [test | {"e2e_ttft": figure(80.0)} | changes]})


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    files = {path.name: path.read_bytes() for path in CASE.iterdir()} | {
        "saved.json": report(),
        "printed.md": HEADER + row("pp64", 900) + row("tg8", 30),
        "sweep.md": HEADER + row("pp100", 800) + row("tg8", 29) + row("pp200", 700) + row("tg8", 28),
    }
    return Tables(tmp_path_factory.mktemp("warehouse")).build(write(tmp_path_factory.mktemp("files"), files))


def facts(built, path, columns=COLUMNS):
    query = "from dim_runs inner join fct_throughput using (run_id) where source_path = ? order by tokens_per_s desc"
    return [tuple(found[name] for name in columns) for found in built.rows(query, path)]


def test_without_a_cache_the_prompts_rate_counts_the_context(built):
    assert facts(built, "single.md") == [
        ("prefill", 3072, 18432, pytest.approx(6.05), 1, "18432-token prompt"),
        ("decode", 45, 32, None, 1, "2048-token prompt, 32 new tokens, at depth 16384"),
    ]
    assert set(facts(built, "single.md", ["tool", "tool_version"])) == {("llama_benchy", "0.4.0")}
    assert not built.rows("from source_files where message is not null")


def test_with_a_cache_the_context_is_read_apart(built):
    assert facts(built, "cached.md", ["phase", "tokens_per_s", "tokens", "workload"]) == [
        ("prefill", 4096, 4096, "4096-token prompt"),
        ("prefill", 3200, 2048, "2048-token prompt, at cached depth 4096"),
        ("decode", 50, None, None),  # no row says how many tokens were asked for
    ]


def test_concurrent_requests_are_summed(built):
    assert facts(built, "concurrent.md", ["phase", "tokens_per_s", "concurrency"]) == [
        ("prefill", 4100, 10),
        ("decode", 210, 10),
    ]


def test_it_is_never_ranked_with_llama_bench(built):
    tools = built.column("""
        select count(distinct runs.tool) from mart_throughput_ranking inner join dim_runs as runs using (run_id)
        group by comparison_group
    """)
    assert set(tools) == {1}


def test_decoding_takes_its_prompt_from_the_row_above(built):
    assert facts(built, "sweep.md", ["workload"])[2:] == [
        ("100-token prompt, 8 new tokens",),
        ("200-token prompt, 8 new tokens",),
    ]


def test_a_table_is_a_copy_of_its_json_which_has_the_repeats(built):
    assert facts(built, "printed.md") == []
    assert facts(built, "saved.json", ["phase", "repeats", "rate_stdev", "ttft_mean_s"]) == [
        ("prefill", 2, pytest.approx(2**0.5), pytest.approx(0.08)),
        ("decode", 2, pytest.approx(2**0.5), None),
    ]


def test_rows_that_were_stored_as_llama_benchs_keep_their_ids(tmp_path):
    assert Read(tmp_path, "single.md", SINGLE).ids == ["51d12dfb2bff16bc", "aba95fd4c9ab8344"]


def test_a_cache_shows_in_the_figures_where_its_rows_were_left_out(tmp_path):
    text = "".join(line for line in CACHED.splitlines(keepends=True) if "ctx_" not in line)
    assert [phase.is_cached for phase in Read(tmp_path, "a.md", text).of("llama_benchy_phases")] == [True]


@pytest.mark.parametrize(
    "rest", ["| m | tg8 (c2) | 9.00 |\n", "| m | tg8 | 9.00 |\n\ndate: 2031-03-04 10:00:09 | latency mode: api\n"]
)
def test_a_table_that_was_cut_down_is_still_known(tmp_path, rest):
    found = Read(tmp_path, "a.md", "| model | test | t/s |\n|-|-|-|\n" + rest)
    assert (len(found.of("llama_benchy_phases")), found.of("llama_bench_tests")) == (1, [])


def test_a_document_holds_both_tools(tmp_path):
    found = Read(tmp_path, "README.md", SINGLE + "\n" + table())
    assert (len(found.of("llama_benchy_phases")), len(found.of("llama_bench_tests")), found.notes) == (2, 1, [])


def test_a_command_gives_its_switches_and_no_key_or_address(tmp_path):
    command = "uvx llama-benchy --base-url http://ann-pc:8000/v1 \\\n  --api-key hunter2 --no-cache\n"
    found = Read(tmp_path, "a.log", command + SINGLE)
    assert [json.loads(run.settings)["no_cache"] for run in found.of("runs")] == [1, 1]
    assert "ann-pc" not in str(found.rows)
    assert "hunter2" not in str(found.rows)


def test_csv(tmp_path):
    header = "model,test_name,t_s_mean,t_s_std,t_s_req_mean,est_ppt_mean,e2e_ttft_mean\n"
    found = Read(tmp_path, "a.csv", header + "m,pp64 (c2),900.5,1,500,128,130\nm,tg8 (c2),30.5,1,16,,\n")
    phases = found.of("llama_benchy_phases")
    assert [(own.pp, own.tg, own.concurrency, own.mean_ts, own.e2e_ttft_ms) for own in phases] == [
        (64, 8, 2, 900.5, 130),
        (64, 8, 2, 30.5, None),
    ]


def test_a_phase_with_no_rate_is_named(tmp_path):
    found = Read(tmp_path, "a.json", report(tg_throughput=None))
    assert (len(found.ids), found.notes) == (1, ["1 phase(s) of the report on line 1 have no rate and are left out"])
