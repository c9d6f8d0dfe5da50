"""Outputs of llama-bench, changed as a test needs them."""

import json

from support import ROOT
from support.one_file import Read

REAL = ROOT / "tests" / "formats" / "written_by_llama_cpp"
HEADER = "| model | size | params | backend | ngl | test | t/s |\n| --- | --: | --: | --- | --: | --: | --: |\n"
ROW = "| llama 8B Q4_0 | 4.50 GiB | 8.03 B | CUDA | 99 | tg128 | 120.50 ± 0.25 |\n"
BATCHED = (
    "| PP | TG | B | N_KV | T_PP s | S_PP t/s | T_TG s | S_TG t/s | T s | S t/s |\n|--|--|--|--|--|--|--|--|--|--|\n"
)


def real(name):
    return (REAL / name).read_text(encoding="utf-8")


def record(**changes):
    return json.dumps(json.loads(real("bench.jsonl").splitlines()[0]) | changes) + "\n"


def wrapped(changes, **keys):
    """A script's line. `changes` is None for a test that gave no record."""
    return json.dumps(keys | {"result": None if changes is None else json.loads(record(**changes))}) + "\n"


def table(rate=120.5, model="llama 8B Q4_0"):
    return HEADER + ROW.replace("120.50", f"{rate:.2f}").replace("llama 8B Q4_0", model) + "\nbuild: abc123 (77)\n"


def runs_of(folder, text, name="out.log"):
    return Read(folder, name, text).of("runs")


def settings_of(folder, text):
    (run,) = runs_of(folder, text)
    return json.loads(run.settings)
