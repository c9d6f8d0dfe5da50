"""No number in a file may stop a build."""

import re

from support import ROOT, write

EXAMPLES = ROOT / "examples"
EXTREMES = ["0", "-1", "9223372036854775807", "-9223372036854775808", "1e308", "1e-308", "NaN", "Infinity"]
NUMBER = re.compile(r"(?<=[:\[,|] )\s*\d[\d.]*(?=[,}\]\s])")
FILES = [
    "llama_cpp/a100/llama-bench/*-03-*",
    "vllm/a100/serve/Qwen*",
    "vllm/a100/sglang/*",
    "vllm/a100/offline/*/*",
    "llama_cpp/workstation-cpu/models/8-*1B*/*",
    "mlperf/**/*summary.txt",
]


def test_each_number_in_turn(tables, tmp_path):
    paths = [path for pattern in FILES for path in sorted(EXAMPLES.glob(pattern))]
    paths.append(ROOT / "tests/formats/written_by_llama_cpp/batched.jsonl")
    files = {}
    for path in paths:
        text = path.read_text()
        text = text.partition("\n")[0] if text.startswith('{"') else text
        for number in NUMBER.finditer(text):
            for extreme in EXTREMES:
                changed = text[: number.start()] + extreme + text[number.end() :]
                # Another year makes each a run of its own.
                changed = re.sub(r"2026(?=[-_]?\d\d)", str(3000 + len(files)), changed)
                files[f"{len(files)}/{path.name}"] = changed
    tables.build(write(tmp_path, files))

    assert tables.value("select count(distinct format) from dim_runs") == len(paths)
    assert not tables.rows("from source_files where message like '%does not have the layout%'")
    assert not tables.rows("from fct_throughput where not isfinite(tokens_per_s) or not isfinite(rate_stdev)")
