"""The columns of llama-bench's table: as printed, as people rename them, and as compare-llama-bench.py has them."""

import re
from typing import Any

from benchhouse_ingest.parsing.privacy import without_private_parts
from benchhouse_ingest.readers.llama_cpp.bench.command import SHORT_NAMES

_RATE = re.compile(r"(?<![\w/])(?:t|tk|toks?|tokens?)/s(?:ec)?\b")
_DERIVED = re.compile(r"speed.?up|\b(?:ratio|diff|difference|delta|change|gain|improvement|rss)\b|[%δ]")
_OWN = {"size", "params", "backend", "ngl", "threads", "speedup"}
_NAMES = SHORT_NAMES | {"backend": "backends"}
_COMPARED_NAMES = {
    "file": "model_filename",
    "gpu": "gpu_info",
    "gpu layers": "n_gpu_layers",
    "batch size": "n_batch",
    "microbatch size": "n_ubatch",
    "k type": "type_k",
    "v type": "type_v",
    "split mode": "split_mode",
    "main gpu": "main_gpu",
    "flashattention": "flash_attn",
    "tensor split": "tensor_split",
    "use mmap": "use_mmap",
    "cpu mask": "cpu_mask",
    "cpu strict": "cpu_strict",
}
_COUNTED = re.compile(r"([1-9]\d?)x (.+)")


def rate_columns(columns: list[str]) -> list[str]:
    """One, or one for each side of a comparison."""
    return [name for name in columns if _RATE.search(name) and not _DERIVED.search(name)]


def is_figure(column: str) -> bool:
    return bool(_RATE.search(column) or _DERIVED.search(column)) or column.endswith("(ms)")


def is_as_printed(columns: list[str]) -> bool:
    return {"model", "test", "t/s"} <= set(columns)


def is_header(columns: list[str]) -> bool:
    """Any tool's table may have a model, a test and a rate, so an edited one must keep some other column."""
    is_edited = {"model", "test"} <= set(columns) and not _OWN.isdisjoint(columns)
    return is_as_printed(columns) or (is_edited and bool(rate_columns(columns)))


def side(column: str) -> str | None:
    """What a comparison calls this column's runs, such as a branch."""
    return without_private_parts(" ".join(_RATE.sub("", column).split()).strip(" ()[],:"), 100) or None


def stated_fields(cells: dict[str, str], rates: list[str]) -> dict[str, Any]:
    """The cells that are no figures, under their JSON names."""
    kept = {name: cell for name, cell in cells.items() if name and not is_figure(name)}
    if len(rates) == 1:
        return {_NAMES.get(name, name): cell for name, cell in kept.items()}
    names = _NAMES | _COMPARED_NAMES
    fields = {names.get(name, name): {"Yes": "1", "No": "0"}.get(cell, cell) for name, cell in kept.items()}
    if counted := _COUNTED.fullmatch(fields.get("gpu_info", "")):
        fields["gpu_info"] = ", ".join([counted[2]] * int(counted[1]))
    return fields
