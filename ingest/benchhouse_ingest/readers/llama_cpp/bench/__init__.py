"""llama.cpp's benchmark tools, and those that imitate them. People paste the tables of all into one document."""

import functools
import re
from collections.abc import Callable

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files import limits
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.json_text import has_json_numbers
from benchhouse_ingest.parsing.tables import has_columns
from benchhouse_ingest.reader import Reader, Record, each_file
from benchhouse_ingest.readers.llama_cpp.bench import batched, columns, crashes, failed_tests, outputs, sweep, wrappers
from benchhouse_ingest.readers.llama_cpp.bench.batched import BatchedPoint
from benchhouse_ingest.readers.llama_cpp.bench.benchy import measured, printed, saved
from benchhouse_ingest.readers.llama_cpp.bench.builds import assign_builds
from benchhouse_ingest.readers.llama_cpp.bench.headings import name_tables
from benchhouse_ingest.readers.llama_cpp.bench.markdown import MarkdownTable, has_table, lines_of, markdown_tables
from benchhouse_ingest.readers.llama_cpp.bench.single import LlamaBenchTest, record_of

_LONGEST_STARTUP_LOG = 4 * 2**20
_STARTUP_LINE = re.compile(
    rb"llama_model_loader: |\n(?:(?:llama|llm|ggml)_\w+|create_tensor|load_tensors|load_backend|print_info): "
    rb"|\n\[[ \d%/]+\] Buil[^\n]{0,80}ggml|llama-benchy \("
)
_TEST_CELL = re.compile(rb"\|[ *`]*(?:pp|tg) ?\d", re.I)
_MOST_NAMED_ROWS = 3


@functools.lru_cache(1)  # every test of a file starts here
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


def _has_test_table(file: RawFile) -> bool:
    """An edited header may be anyone's, so its rows must name llama-bench's tests."""
    if not has_table(
        start := _start(file), b"test", lambda names: columns.is_header(names) and not printed.is_header(names)
    ):
        return False
    return _TEST_CELL.search(start) is not None or has_table(start, b"test", columns.is_as_printed)


def _has_tests(file: RawFile) -> bool:
    return _is_json(file) or _is_sql(file) or _is_csv(file) or _has_test_table(file)


def _has_batched_points(file: RawFile) -> bool:
    start = _start(file)
    return has_json_numbers(start, "n_kv_max", "is_pp_shared") or has_table(start, b"s_tg", batched.is_header)


def _has_sweep(file: RawFile) -> bool:
    return has_table(_start(file), b"s_tg", sweep.is_header)


def _is_benchy_json(file: RawFile) -> bool:
    """What a document or a program quotes of it is an illustration."""
    return saved.is_in(_start(file)) and not crashes.is_document(file)


def _is_benchy_csv(file: RawFile) -> bool:
    return b"t_s_mean" in file.lower_head and has_columns(file, *printed.CSV_COLUMNS)


def _has_benchy_tests(file: RawFile) -> bool:
    return _is_benchy_json(file) or _is_benchy_csv(file) or has_table(_start(file), b"test", printed.is_header)


def _is_llama_bench(file: RawFile) -> bool:
    return _has_tests(file) or (crashes.is_crash_log(file) and not (_has_batched_points(file) or _has_sweep(file)))


def _is_header(names: list[str]) -> bool:
    return any(tool.is_header(names) for tool in (columns, batched, sweep, printed))


def _left_out(tables: list[MarkdownTable]) -> list[str]:
    faults = list(dict.fromkeys(str(fault) for table in tables for fault in table.faults))
    notes = [f"{fault}; it is left out" for fault in faults[:_MOST_NAMED_ROWS]]
    return notes + ([f"{len(faults) - len(notes)} more row(s) are left out"] if len(faults) > len(notes) else [])


def _own_records(file: RawFile, tables: list[MarkdownTable]) -> list[Record]:
    """Those of llama.cpp's own two tools, with their crashes."""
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
        tests = list(outputs.from_markdown([table for table in tables if columns.is_header(table.columns)]))
    found = [(test.line, record_of(test, file)) for test in tests]
    failed = list(failed_tests.records(wrapped, [record for _, record in found], file))
    found += batched.records(file, tables)
    by_line = dict(found)
    for table in tables:
        if table.rows and (first := by_line.get(table.rows[0][0])):
            first.unfinished_key = crashes.stop_key(table)
    failed += crashes.records(file, tables, by_line)
    return [record for _, record in found] + failed


def _read(file: RawFile) -> list[Record]:
    tables = markdown_tables(file, _is_header)
    lines = lines_of(file) if tables else []
    if tables:
        name_tables(tables, crashes.is_document(file))
        assign_builds(tables, lines)
    own, sweeps = [], []
    records: list[Record] = []
    for table in tables:
        if sweep.is_header(table.columns):
            sweeps.append(table)
        elif printed.is_own(table, lines):
            records += printed.from_markdown(table, lines, file)
        else:
            own.append(table)
    records += sweep.records(file, sweeps)
    if not tables and _is_benchy_json(file):
        records += saved.records(file)
    elif _is_benchy_csv(file):
        records += printed.from_csv(file)
    if not (records := _own_records(file, own) + records):
        no_result = ReadError("it holds no result: the benchmark stopped before its first test ended")
        raise next((fault for table in tables for fault in table.faults), no_result)
    file.notes += _left_out(tables)
    return records


def _reader(format_name: str, description: str, recognises: Callable[[RawFile], bool]) -> Reader:
    return Reader(
        format=format_name,
        description=description,
        version=4,
        rows=(LlamaBenchTest, BatchedPoint, sweep.SweepPoint, measured.BenchyPhase),
        recognises=recognises,
        read=each_file(_read),
    )


# The first that recognises a file reads all of it.
READERS = [
    _reader("llama_bench", "llama-bench: json, jsonl, csv, md and sql", _is_llama_bench),
    _reader(
        batched.FORMAT,
        "llama-batched-bench: md and jsonl",
        lambda file: _has_batched_points(file) and not _has_tests(file),
    ),
    _reader(sweep.FORMAT, "ik_llama.cpp's llama-sweep-bench: md", _has_sweep),
    _reader(measured.FORMAT, "llama-benchy: md, json and csv", _has_benchy_tests),
]
