"""llama.cpp's two benchmark tools. People paste the tables of both into one document."""

import re
from collections.abc import Iterator

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files import limits
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.json_text import has_json_numbers
from benchhouse_ingest.parsing.tables import has_columns
from benchhouse_ingest.reader import Reader, Record, each_file
from benchhouse_ingest.readers.llama_cpp.bench import batched, outputs
from benchhouse_ingest.readers.llama_cpp.bench.batched import BatchedPoint
from benchhouse_ingest.readers.llama_cpp.bench.markdown import has_table, markdown_tables
from benchhouse_ingest.readers.llama_cpp.bench.single import LlamaBenchTest, record_of

_LONGEST_STARTUP_LOG = 4 * 2**20
_STARTUP_LINE = re.compile(
    rb"llama_model_loader: |\n(?:(?:llama|llm|ggml)_\w+|create_tensor|load_tensors|load_backend|print_info): "
    rb"|\n\[[ \d%/]+\] Buil[^\n]{0,80}ggml"
)


def _start(file: RawFile) -> bytes:
    """With stderr in the file, building and loading can take more lines than the head holds. So can a report's text."""
    if len(file.head) < limits.HEAD_BYTES // 2 or file.size > _LONGEST_STARTUP_LOG:
        return file.head
    name = file.name.lower()
    is_named = name.endswith(".md") or ("llama" in name and name.endswith((".log", ".txt", ".out")))
    return file.data if is_named or _STARTUP_LINE.search(file.head) else file.head


def _is_json(file: RawFile) -> bool:
    return b'"build_commit"' in (start := _start(file)) and outputs.JSON_RECORD.search(start) is not None


def _is_sql(file: RawFile) -> bool:
    return b"avg_ts" in (start := _start(file)) and outputs.SQL_START.search(start.decode(errors="replace")) is not None


def _is_csv(file: RawFile) -> bool:
    return b"avg" in file.lower_head and has_columns(file, *outputs.CSV_COLUMNS)


def _has_tests(file: RawFile) -> bool:
    return _is_json(file) or _is_sql(file) or _is_csv(file) or has_table(_start(file), outputs.MARKDOWN_COLUMNS)


def _has_only_batched_points(file: RawFile) -> bool:
    start = _start(file)
    is_batched = has_json_numbers(start, "n_kv_max", "is_pp_shared") or has_table(start, batched.MARKDOWN_COLUMNS)
    return is_batched and not _has_tests(file)


def _read(file: RawFile) -> Iterator[Record]:
    tables = markdown_tables(file, outputs.MARKDOWN_COLUMNS, batched.MARKDOWN_COLUMNS)
    # `-o md -oe json 2>&1` writes each test twice; the machine-readable form says more.
    if _is_json(file):
        tests = outputs.from_json(file)
    elif _is_sql(file):
        tests = outputs.from_sql(file)
    elif _is_csv(file):
        tests = outputs.from_csv(file)
    else:
        tests = outputs.from_markdown(tables)
    records = [record_of(fields, line, file) for line, fields in tests]
    records += batched.records(file, tables)
    if not records:
        raise ReadError("it holds no result: the benchmark stopped before its first test ended")
    yield from records


READERS = [
    Reader(
        format="llama_bench",
        description="llama-bench: json, jsonl, csv, md and sql",
        version=1,
        rows=(LlamaBenchTest, BatchedPoint),
        recognises=_has_tests,
        read=each_file(_read),
    ),
    Reader(
        format=batched.FORMAT,
        description="llama-batched-bench: md and jsonl",
        version=1,
        rows=(LlamaBenchTest, BatchedPoint),
        recognises=_has_only_batched_points,
        read=each_file(_read),
    ),
]
