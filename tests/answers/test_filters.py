"""--model, --hardware, --work and --where."""

import shutil

import pytest

import benchhouse
from support import write
from support.benchmark_files import around, bench_json, bench_test, serve_result
from support.tables import Tables

COMMANDS = ["rank throughput", "rank energy", "frontier", "scaling", "changes", "predictions", "plans"]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    files = {
        "rocm-7.2/bench.json": bench_json(
            bench_test(around(100), "a", flash_attn=True),
            bench_test(around(90), "a", flash_attn=False, n_ubatch=64),
            bench_test(around(70), "a", flash_attn=True, n_depth=4096),
        ),
        "vulkan/bench.json": bench_json(bench_test(around(80), "b", gpu="G2", flash_attn=True)),
        "vulkan/benchhouse.yml": "labels: {team: It's Green, price_per_hour: 2}",
        "serve.json": serve_result("c", duration=101),
    }
    return Tables(tmp_path_factory.mktemp("warehouse")).build(write(tmp_path_factory.mktemp("runs"), files))


def rates(command, tables, *filters):
    rows = command("rank", "throughput", "--all", *filters, "-f", "json", "-w", tables.folder).rows
    return sorted(round(row["tokens_per_s"]) for row in rows)


@pytest.mark.parametrize(
    ("where", "passed"),
    [
        (["n_ubatch=64"], [90]),
        ([" N_UBATCH = 6.4e1 "], [90]),
        (["n_ubatch=6"], []),
        (["flash_attn=true"], [70, 80, 100]),
        (["flash_attn=1"], [70, 80, 100]),
        (["flash_attn=FALSE"], [90]),
        (["team=it's green"], [80]),
        (["team="], [70, 90, 100, 1000]),
        (["price_per_hour=2"], [80]),  # of dim_runs
        (["depth=4096"], [70]),
        (["workload=128 new tokens"], [80, 90, 100]),  # of mart_results
        (["rank=1", "phase=decode"], [70, 100]),  # of the answer
        (["variant=ROCM"], [70, 90, 100]),
        (["hardware=g"], []),
        (["model=b", "model=c"], [80, 1000]),
        (["model=a", "flash_attn=1", "depth=4096"], [70]),
    ],
)
def test_a_key_is_a_column_a_setting_or_a_label(command, lab, where, passed):
    assert rates(command, lab, *(f"--where={text}" for text in where)) == passed


def changed_copy(tables, folder, change):

    with benchhouse.connect(shutil.copytree(tables.folder, folder / "copy"), read_only=False) as db:
        db.execute(change)
    return Tables(folder / "copy")


def test_a_setting_that_is_not_stated_has_the_default_of_its_format(command, lab, tmp_path):
    roles = (
        "('other llama_bench', 'cache_*', 'tuning', 'f16', null), ('llama_bench', 'cache_k', 'tuning', 'true', null)"
    )
    tables = changed_copy(lab, tmp_path, f"insert into internal.int_setting_roles values {roles}")
    assert rates(command, tables, "--where", "cache_k=1") == [70, 80, 90, 100]
    assert rates(command, tables, "--where", "cache_k=f16") == []


def test_resolved_names_match_too(command, lab, tmp_path):
    names = "base_model = 'zeta-8b', quantization = 'q4_0', device_id = 'x9-pcie', device_family = 'xfam'"
    tables = changed_copy(lab, tmp_path, f"update internal.int_runs set {names} where model = 'b'")
    for filters in (["--model", "Zeta-8B Q4"], ["--model", "q4_0"], ["--hardware", "X9"], ["--hardware", "xfam"]):
        assert rates(command, tables, *filters) == [80]


def test_work_matches_as_a_title_words_it(command, lab):
    assert rates(command, lab, "--work", "llama-bench", "--work", "text generation", "--work", "depth 4096") == [70]


@pytest.mark.parametrize(
    ("where", "message"),
    [("n_ubach=1", "Did you mean n_ubatch"), ("n_ubatch", "KEY=VALUE"), ("n_ubatch>=1", "KEY=VALUE"), ("a'b=1", "a'b")],
)
def test_mistakes(command, lab, where, message):
    assert message in command("frontier", "--where", where, "-w", lab.folder, status=2).err


@pytest.mark.parametrize("words", COMMANDS)
def test_every_answer_is_narrowed_and_counts_what_that_left_out(command, examples, words):
    def answer(*filters):
        return command(*words.split(), *filters, "-w", examples.folder)

    whole = answer("-f", "json").rows
    assert whole
    assert answer("--where", "status=OK", "-f", "json").rows == whole
    for filters in (["--where", "format=none"], ["--model", "none!"], ["--hardware", "none!"], ["--work", "none!"]):
        assert answer(*filters, "-f", "json").rows == []
    assert "The filters leave out" in answer("--where", "format=none").out


def test_a_failure_that_names_no_hardware_is_counted_under_any(command, tables, tmp_path):
    files = {
        "good.json": serve_result("a", gpu="G1"),
        "nameless.json": serve_result("b", error="out of memory", duration=101),
        "other.json": serve_result("c", error="out of memory", duration=102, gpu="G2"),
    }
    tables.build(write(tmp_path, files))
    assert (
        "1 run could not be ranked: failed"
        in command("rank", "throughput", "--hardware", "G1", "-w", tables.folder).out
    )
