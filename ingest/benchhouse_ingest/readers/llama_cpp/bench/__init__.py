"""llama.cpp's two benchmark tools. People paste the tables of both into one document."""

import re
from collections.abc import Iterator

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files import limits
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.json_text import has_json_numbers
from benchhouse_ingest.parsing.tables import has_columns
from benchhouse_ingest.reader import Reader, Record, each_file
from benchhouse_ingest.readers.llama_cpp.bench import batched, crashes, failed_tests, outputs, wrappers
from benchhouse_ingest.readers.llama_cpp.bench.batched import BatchedPoint
from benchhouse_ingest.readers.llama_cpp.bench.headings import name_tables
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
    if b'"build_commit"' in (start := _start(file)) and outputs.JSON_RECORD.search(start):
        return True
    return b'"bench_raw"' in start and wrappers.EMPTY_WRAPPER.search(start) is not None


def _is_sql(file: RawFile) -> bool:
    return b"avg_ts" in (start := _start(file)) and outputs.SQL_START.search(start.decode(errors="replace")) is not None


def _is_csv(file: RawFile) -> bool:
    """Only a script puts samples in a CSV. If it also dropped the columns for the model, the table is its own."""
    if b"avg" not in file.lower_head or not has_columns(file, *outputs.CSV_COLUMNS):
        return False
    return not has_columns(file, "samples_ts") or any(has_columns(file, name) for name in outputs.MODEL_COLUMNS)


def _has_tests(file: RawFile) -> bool:
    return _is_json(file) or _is_sql(file) or _is_csv(file) or has_table(_start(file), outputs.MARKDOWN_COLUMNS)


def _has_batched_points(file: RawFile) -> bool:
    start = _start(file)
    return has_json_numbers(start, "n_kv_max", "is_pp_shared") or has_table(start, batched.MARKDOWN_COLUMNS)


def _is_llama_bench(file: RawFile) -> bool:
    return _has_tests(file) or (crashes.is_crash_log(file) and not _has_batched_points(file))


def _read(file: RawFile) -> Iterator[Record]:
    tables = markdown_tables(file, outputs.MARKDOWN_COLUMNS, batched.MARKDOWN_COLUMNS)
    if tables:
        name_tables(tables, crashes.is_document(file))
    wrapped = wrappers.Wrapped()
    # `-o md -oe json 2>&1` writes each test twice; the machine-readable form says more.
    if _is_json(file):
        wrapped = wrappers.from_json(file)
        tests = wrapped.tests
    elif _is_sql(file):
        tests = list(outputs.from_sql(file))
    elif _is_csv(file):
        tests = list(outputs.from_csv(file))
    else:
        tests = list(outputs.from_markdown(tables))
    found = [(test.line, record_of(test, file)) for test in tests]
    failed = list(failed_tests.records(wrapped, [record for _, record in found], file))
    found += batched.records(file, tables)
    by_line = dict(found)
    for table in tables:
        if table.rows and (first := by_line.get(table.rows[0][0])):
            first.unfinished_key = crashes.stop_key(table)
    failed += crashes.records(file, tables, by_line)
    if not found and not failed:
        raise ReadError("it holds no result: the benchmark stopped before its first test ended")
    yield from (record for _, record in found)
    yield from failed


READERS = [
    Reader(
        format="llama_bench",
        description="llama-bench: json, jsonl, csv, md and sql",
        version=3,
        rows=(LlamaBenchTest, BatchedPoint),
        recognises=_is_llama_bench,
        read=each_file(_read),
    ),
    Reader(
        format=batched.FORMAT,
        description="llama-batched-bench: md and jsonl",
        version=3,
        rows=(LlamaBenchTest, BatchedPoint),
        recognises=lambda file: _has_batched_points(file) and not _has_tests(file),
        read=each_file(_read),
    ),
]
