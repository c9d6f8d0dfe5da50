"""The JSON results of vLLM's and SGLang's benchmarks. None of them names the hardware."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.json_text import has_json_numbers, json_objects
from benchhouse_ingest.reader import Reader, Record, Row, each_file
from benchhouse_ingest.readers.vllm.offline import VllmLatency, VllmThroughput, latency_record, throughput_record
from benchhouse_ingest.readers.vllm.result import ServingResult
from benchhouse_ingest.readers.vllm.serve import serve_record
from benchhouse_ingest.readers.vllm.sglang import sglang_record

# How each tool's object opens, to know a file that was cut off before the keys that prove its format.
_OPENINGS = {
    "vllm_serve": re.compile(rb'\s*\{\s*"date": "\d{8}-'),
    "sglang_serving": re.compile(rb'\s*\{\s*(?:"tag": [^,]*,\s*"backend|"backend": "(?:sglang|[^"]*",\s*"dataset_n))'),
    "vllm_throughput": re.compile(rb'\s*\{\s*"elapsed_time": \d'),
    "vllm_latency": re.compile(rb'\s*\{\s*"avg_latency": \d'),
}
_LONGEST_OPENING = 4096


def _is_cut_early(file: RawFile, name: str) -> bool:
    return len(file.head) < _LONGEST_OPENING and _OPENINGS[name].match(file.head) is not None and b"}" not in file.head


def _is_vllm_serve(file: RawFile) -> bool:
    if b'"model_id"' not in file.head or not has_json_numbers(file.head, "num_prompts"):
        return False
    return b'"tokenizer_id"' in file.head or has_json_numbers(file.head, "output_throughput")


def _is_sglang(file: RawFile) -> bool:
    # The server's configuration comes before the results, and can be longer than the head.
    is_before_results = b'"server_info"' in file.head and has_json_numbers(file.head, "random_range_ratio")
    return not _is_vllm_serve(file) and (
        is_before_results or has_json_numbers(file.head, "total_output_tokens_retokenized")
    )


def _reader(
    name: str,
    description: str,
    row: type[Row],
    recognises: Callable[[RawFile], bool],
    marks: set[str],
    record_of: Callable[[dict[str, Any], int, RawFile], Record],
) -> Reader:
    """`marks` are keys of which a result has at least one. Other objects are log lines."""

    def read(file: RawFile) -> Iterator[Record]:
        results = [(line, found) for line, found in json_objects(file) if marks & found.keys()]
        if not results:
            raise ReadError(f"no outermost object holds {' or '.join(sorted(marks))}; save results as the tool does")
        return (record_of(found, line, file) for line, found in results)

    def is_original(file: RawFile) -> bool:
        # For PyTorch's dashboard, vLLM writes its results a second time.
        return (recognises(file) or _is_cut_early(file, name)) and b'"vLLM benchmark"' not in file.head

    return Reader(name, description, version=1, rows=(row,), recognises=is_original, read=each_file(read))


READERS = [
    _reader(
        "vllm_serve",
        "vllm bench serve",
        ServingResult,
        _is_vllm_serve,
        {"completed", "num_prompts"},
        serve_record,
    ),
    _reader(
        "sglang_serving",
        "SGLang's bench_serving",
        ServingResult,
        _is_sglang,
        {"completed", "total_output_tokens_retokenized"},
        sglang_record,
    ),
    _reader(
        "vllm_throughput",
        "vllm bench throughput",
        VllmThroughput,
        lambda file: b'"elapsed_time"' in file.head and has_json_numbers(file.head, "total_num_tokens"),
        {"total_num_tokens"},
        throughput_record,
    ),
    _reader(
        "vllm_latency",
        "vllm bench latency",
        VllmLatency,
        lambda file: has_json_numbers(file.head, "avg_latency", "latencies"),
        {"avg_latency"},
        latency_record,
    ),
]
