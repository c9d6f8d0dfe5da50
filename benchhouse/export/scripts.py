"""The layouts that the scripts wrote. Their numbers come from models/intermediate/exports."""

import csv
import re
from collections import defaultdict
from typing import Any

import duckdb

from benchhouse.export.columns import scrubbed_batches
from benchhouse.export.draft import Draft
from benchhouse.export.parquet import write_parquet
from benchhouse.export.privacy import Scrubber
from benchhouse.export.selection import Selection
from benchhouse.output import write_rows
from benchhouse_ingest.errors import BenchhouseError

_HUGS_FILE = "data/train-00000-of-00001.parquet"
_HUGS_CARD = """\
## Energy by task, hardware and model

{rows:,} rows, exported by benchhouse: the latest good optimum-benchmark run of each task, hardware and model.

| column | description |
| --- | --- |
| `task`, `org`, `model`, `hardware` | What was run, and where. NULL if unknown. |
| `date` | When the run started, in local time, as year-month-day-hour-minute-second. |
| `preprocess`, `prefill`, `decode` | `energy` (`cpu`, `ram`, `gpu` and `total`, in kWh) and `efficiency` (a `value` \
and its `unit`), as the report gives them. In `prefill`, `efficency` repeats `efficiency`. |
| `forward` | The same, for tasks that generate no text. |

Start in this folder, with DuckDB:

```sql
select task, hardware, org, model, decode.energy.gpu as decode_gpu_kwh from '{path}';
```"""

# Aceso's plotting scripts take the columns by position.
_ACESO_SIZES = {
    ("small", "gpt"): ["1_3B"],
    ("small", "t5"): ["770M"],
    ("small", "resnet"): ["1B"],
    ("large", "gpt"): ["350M", "1_3B", "2_6B", "6_7B", "13B"],
    ("large", "t5"): ["770M", "3B", "6B", "11B", "22B"],
    ("large", "resnet"): ["500M", "2B", "4B", "6_8B", "13B"],
}
_ACESO_FILES = {
    "time": ("{:.5f}", {"actual": "actual_s", "predict": "predicted_s"}),
    "mem": ("{:.2f}", {"actual": "actual_mib", "predict (norm)": "normal_mib", "predict (extra)": "extra_mib"}),
}


def _require_rows(count: int, what: str, selection: Selection) -> None:
    if not count:
        raise BenchhouseError(f"{'the chosen runs hold' if selection.is_narrowed else 'the warehouse holds'} no {what}")


def draft_hugs_energy(db: duckdb.DuckDBPyConnection, draft: Draft, selection: Selection, scrubber: Scrubber) -> None:
    # The latest is found here, after narrowing.
    latest = db.sql(f"""
        select task, org, model, hardware, date, preprocess, prefill, decode, forward
        from internal.int_export_hugs_energy
        where {selection.keeps("run_id")}
        qualify row_number() over (partition by row_key order by ordered_at desc nulls last, run_id) = 1
    """)
    _, rows = write_parquet(latest, draft.new_file(_HUGS_FILE), scrubber)
    _require_rows(rows, "good optimum-benchmark run that measured energy", selection)
    draft.rows[_HUGS_FILE] = rows
    draft.configs["default"] = _HUGS_FILE
    draft.card_text = _HUGS_CARD.format(rows=rows, path=_HUGS_FILE)
    draft.replaces = "data/train-*.parquet"


def draft_llama_cpp(db: duckdb.DuckDBPyConnection, draft: Draft, selection: Selection, scrubber: Scrubber) -> None:
    logs = db.sql(f"""
        select * exclude (run_id, ordered_at, hardware) from internal.int_export_llama_cpp
        where {selection.keeps("run_id")}
        order by model_name, batch_size, n_predictions, context_size, ordered_at, run_id
    """)
    rows = [tuple(row.values()) for batch in scrubbed_batches(logs, scrubber) for row in batch.to_pylist()]
    _require_rows(len(rows), "llama.cpp log", selection)
    with draft.new_file("models.csv").open("w", encoding="utf-8", newline="") as stream:
        write_rows(logs.columns, rows, "csv", stream)
    draft.rows["models.csv"] = len(rows)
    draft.replaces = "models.csv"
    machines = f"select distinct hardware from internal.int_export_llama_cpp where {selection.keeps('run_id')}"
    if len(db.sql(machines).fetchall()) > 1:
        draft.notes.append("models.csv mixes several machines and has no column for them; narrow it with --source.")


def draft_aceso(db: duckdb.DuckDBPyConnection, draft: Draft, selection: Selection, scrubber: Scrubber) -> None:
    runs = db.sql(f"""
        from internal.int_export_aceso where {selection.keeps("run_id")}
        order by samples_per_s desc nulls last, predicted_s is null, is_inferred, config_name, run_id
    """)
    tables: dict[tuple[str, str], list[dict[str, Any]]] = defaultdict(list)
    for run in runs.to_arrow_table().to_pylist():
        family = re.sub(r"[^\w.-]", "_", scrubber.scrub(run["family"]))
        tables[_setting(run), family].append(run)
    for (setting, family), table in sorted(tables.items()):
        if any(run["predicted_s"] is not None for run in table):
            _write_aceso(draft, setting, family, table)
        else:
            draft.notes.append(f"{family} ({setting}) is left out: none of its measured runs has a prediction.")
    _require_rows(len(draft.rows), "measured Aceso run that has a model size and a prediction", selection)
    draft.replaces = "perf_model_*.csv"


def _setting(run: dict[str, Any]) -> str:
    """Outside Aceso's own folders, a size is large unless only the small experiment has it."""
    small, large = (_ACESO_SIZES.get((setting, run["family"]), []) for setting in ("small", "large"))
    return run["setting"] or ("small" if run["size"] in small and run["size"] not in large else "large")


def _write_aceso(draft: Draft, setting: str, family: str, runs: list[dict[str, Any]]) -> None:
    """`runs` has the highest throughput first."""
    name = f"{family} ({setting})"
    if len(hardware := sorted({run["hardware"] for run in runs} - {None})) > 1:
        raise BenchhouseError(f"{name} was measured on {' and '.join(hardware)}. Choose with --label hardware=NAME")
    best = {run["size"]: run for run in reversed(runs)}
    sizes = _ACESO_SIZES.get((setting, family)) or sorted(best, key=_magnitude)
    if others := sorted(best.keys() - set(sizes), key=_magnitude):
        draft.notes.append(f"{name}: Aceso's plots have no place for {', '.join(others)}; see mart_prediction_error.")
    written = [best[size] for size in sizes if size in best]
    if len(studies := sorted({run["study"] for run in written} - {None})) > 1:
        draft.notes.append(f"{name} mixes the studies {' and '.join(studies)}; narrow it with --source.")
    for run in written:
        if run["predicted_s"] is None:
            draft.notes.append(f"{name} {run['size']}: the best config has no prediction, so that is written as 0.")
        if run["flags"]:
            draft.notes.append(f"{name} {run['size']}: the best config is flagged ({run['flags']}); see mart_findings.")
    for metric, (number, rows) in _ACESO_FILES.items():
        path = f"perf_model_{metric}_{setting}_{family}.csv"
        with draft.new_file(path).open("w", encoding="utf-8", newline="") as stream:
            writer = csv.writer(stream)
            writer.writerow(["size", *sizes])
            for title, column in rows.items():
                writer.writerow([title, *(number.format(best.get(size, {}).get(column) or 0) for size in sizes)])
        draft.rows[path] = len(rows)


def _magnitude(size: str) -> tuple[float, str]:
    number = re.match(r"(\d+(?:[_.]\d+)?)(B?)", size)
    return (float(number[1].replace("_", ".")) * (1000 if number[2] else 1) if number else 0), size
