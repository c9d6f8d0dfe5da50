"""The five outputs of llama-bench. Each gives, for every test, its line and its fields under their JSON names."""

import re
from collections.abc import Iterator
from typing import Any

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.json_text import json_objects
from benchhouse_ingest.parsing.numbers import decimal_marks, parse_number
from benchhouse_ingest.parsing.tables import Table, cut_line_note
from benchhouse_ingest.readers.llama_cpp.bench.markdown import MarkdownTable

Tests = Iterator[tuple[int, dict[str, Any]]]

JSON_RECORD = re.compile(rb'"build_commit"\s*:\s*"[^"\n]*",\s*"build_number"\s*:\s*"?\d+"?,\s*"c|"avg_ts"\s*:\s*"?\d')
SQL_START = re.compile(
    r"^\s*(?:CREATE TABLE IF NOT EXISTS|INSERT INTO) \w+ ?\(\s*build_commit\b[^;]*avg_ts", re.I | re.M
)
CSV_COLUMNS = ("build_commit", "n_prompt", "n_gen", "avg_ts")
MARKDOWN_COLUMNS = ("model", "test", "t/s")

_INSERT = re.compile(r"INSERT INTO \w+ ?\(([^()]*)\)\s*VALUES\s*\(\s*'(.*)'\s*\)\s*;", re.I | re.S)
_CSV_NUMBER = re.compile(r"n_(?:prompt|gen|depth|u?batch)|(?:avg|stddev)_[nt]s|build_number|model_(?:size|n_params)")
_TEST = re.compile(r"(?:pp ?(?P<n_prompt>\d+))?\+?(?:tg ?(?P<n_gen>\d+))?(?: ?@ ?d(?P<n_depth>\d+))?", re.I)
_PLUS_MINUS = re.compile(r"\s*(?:\+/?-|[^\x00-\x7f]+|\?+)\s*")  # consoles garble the sign
_SIZE = re.compile(r"([\d.,]+) ?([MG])iB", re.I)
_SHORT_NAMES = {
    "backend": "backends",
    "ngl": "n_gpu_layers",
    "sm": "split_mode",
    "threads": "n_threads",
    "nkvo": "no_kv_offload",
    "fa": "flash_attn",
    "mmap": "use_mmap",
    "dio": "use_direct_io",
    "embd": "embeddings",
    "nopo": "no_op_offload",
    "noh": "no_host",
    "dev": "devices",
    "ts": "tensor_split",
    "ot": "tensor_buft_overrides",
    "fitt": "fit_target",
    "fitc": "fit_min_ctx",
}


def from_json(file: RawFile) -> Tests:
    for line, found in json_objects(file):
        yield from ((line, test) for test in _tests_within(found))


def _tests_within(value: Any) -> Iterator[dict[str, Any]]:
    """People wrap the tool's array in an object of their own."""
    if isinstance(value, dict) and ("avg_ts" in value or "model_n_params" in value):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _tests_within(part)


def from_csv(file: RawFile) -> Tests:
    table = Table(file, *CSV_COLUMNS)
    for row in table.rows:
        fields: dict[str, Any] = {re.sub(r"[\s-]+", "_", name.lower()): row.text(name) for name in table.columns}
        yield row.line, fields | {name: row.number(name) for name in fields if _CSV_NUMBER.fullmatch(name)}


def from_sql(file: RawFile) -> Tests:
    """The statements are taken apart as text. The tool escapes no quote, so they need not even be valid SQL."""
    first, *statements = re.split(r"(?i)(?=INSERT INTO )", file.text)
    line = first.count("\n") + 1
    for statement in statements:
        if insert := _INSERT.match(statement):
            names = [name.strip().lower() for name in insert[1].split(",")]
            values = re.split(r"',\s*'", insert[2])
            if len(names) != len(values):
                raise ReadError(f"the statement has {len(values)} values for {len(names)} columns", line)
            yield line, dict(zip(names, values, strict=True))
        elif ";" in statement.partition("\n")[0]:
            raise ReadError("the statement is not an INSERT as llama-bench writes it", line)
        else:
            file.notes.append(cut_line_note(line))
        line += statement.count("\n")


def from_markdown(tables: list[MarkdownTable]) -> Tests:
    for table in tables:
        if table.has(MARKDOWN_COLUMNS):
            marks = decimal_marks(part for _, cells in table.rows for part in _PLUS_MINUS.split(cells["t/s"]))
            for line, cells in table.rows:
                yield line, _markdown_fields(table, dict(cells), marks, line)


def _markdown_fields(table: MarkdownTable, cells: dict[str, str], marks: set[str], line: int) -> dict[str, Any]:
    name = cells.pop("test")
    test = _TEST.fullmatch(name)
    if test is None or not (test["n_prompt"] or test["n_gen"]):
        raise ReadError(f"the test {name[:40]!r} is not of the form pp512, tg128 or pp512+tg128 @ d4096", line)
    mean, *spread = _PLUS_MINUS.split(cells.pop("t/s"), maxsplit=1)
    model, size, params = cells.pop("model"), cells.pop("size", ""), cells.pop("params", "")
    commit, number = table.build or (None, None)
    rounded = _SIZE.fullmatch(size)
    return {
        "build_commit": commit,
        "build_number": number,
        "gpu_info": ", ".join(table.context.devices),
        # Family and quantisation are all that the table tells of a model, so its size is part of its identity.
        "model_type": ", ".join(filter(None, [model, size])),
        "model_name": f"{model} ({params})" if "?B" in model and params else model,
        "printed_size": parse_number(rounded[1], marks, "size", line) if rounded else None,
        "printed_size_unit": f"{rounded[2].upper()}iB" if rounded else None,
        "model_n_params": None,
        **{_SHORT_NAMES.get(column, column): cell for column, cell in cells.items() if column},
        **test.groupdict("0"),
        "avg_ts": parse_number(mean, marks, "t/s", line),
        "stddev_ts": parse_number("".join(spread), marks, "the spread of t/s", line),
    }
