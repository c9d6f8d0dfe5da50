"""`vllm bench serve`, with the user's --metadata."""

import hashlib
import re
from datetime import datetime, timedelta
from typing import Any

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.privacy import hub_id_or_base_name, without_private_parts
from benchhouse_ingest.reader import Record, settings_json
from benchhouse_ingest.readers.vllm.result import ServingResult, load_settings, serving_result, serving_run

_HARDWARE = ("hardware", "gpu", "gpu_type", "gpu_name", "accelerator")
_VERSION = ("vllm_version", "version", "commit", "git_commit", "commit_id")
_INPUT_LEN = ("input_len", "random_input_len", "isl")
_OUTPUT_LEN = ("output_len", "random_output_len", "osl")
_TUNING = re.compile(
    r"label|tag|variant|config|deployment|gateway|engine|framework|dataset|precision|quantization|(?:kv_cache_)?dtype"
    r"|[tpde]p(?:_size)?|\w+_parallel_size|(?:\w+_)?replicas|num_gpus|max_num_seqs|max_num_batched_tokens|max_model_len"
    r"|gpu_memory_utilization|enable_prefix_caching|enforce_eager|block_size"
)
_OWN_TEXT = ("backend", "endpoint_type", "model", "model_id", "tokenizer_id")
_SECRET = re.compile(r"(?:^|_)(?:(?:api)?key|token|secret|passw(?:or)?d|auth|credentials?)(?:_|$)")
_OF_ONE_RUN = re.compile(
    r"(?:^|_)(?:date|time|timestamp|commit|sha|version|build|run|id|seed|pid|port|repeat|trial|iteration)(?:_|$)|_ms$|_at$"
)
_RESULT = re.compile(
    r"throughput|goodput|rtfx|^max_concurrent_requests$|_per_s(?:ec|econd)?$|^spec_decode_(?:num_|draft_|accept)"
    r"|^(?:mean|median|std|avg|peak|total|p[\d.]+)_|(?:^|_)(?:ttft|tpot|itl|e2el)(?:_|$)"
)
_MEASURED = re.compile(
    r"(?:^|_)(?:latency|duration|elapsed|energy|power|accuracy|errors?|failed|completed|successful|hits?|used|usage)(?:_|$)"
)
# These make a setting of max_num_token, max_wait_ms, power_limit or run_mode.
_LIMIT = re.compile(r"(?:^|_)(?:max|min|num|limit|cap|budget|size|len|timeout|interval)(?:_|$)")
_CHOICE = re.compile(r"_(?:mode|type|policy|method)$")
_SHORT_NUMBER = re.compile(r"-?\d{1,7}(?:\.\d{1,3})?")


def _first(metadata: dict[str, Any], names: tuple[str, ...]) -> str | None:
    return next((without_private_parts(str(metadata[name]), 80) for name in names if metadata.get(name)), None)


def _length(metadata: dict[str, Any], names: tuple[str, ...]) -> int | None:
    text = _first(metadata, names) or ""
    return int(text) if text.isdecimal() else None


def _is_setting(name: str, value: str | float) -> bool:
    """Whether a key that is not known says how the run was set up, and is no secret, result or mark of one run."""
    is_number = not isinstance(value, str)
    if _RESULT.search(name) or (isinstance(value, float) and round(value, 3) != value):
        return False
    if _LIMIT.search(name) and _SHORT_NUMBER.fullmatch(str(value)):
        return True
    if _SECRET.search(name) or (is_number and _MEASURED.search(name)):
        return False
    return bool(_CHOICE.search(name)) or not _OF_ONE_RUN.search(name)


def _metadata_settings(metadata: dict[str, Any]) -> dict[str, Any]:
    """Known keys are kept. Others may hold anything, so only a digest of them is, which keeps their runs apart."""
    settings = {name: _first(metadata, (name,)) for name in metadata if _TUNING.fullmatch(name)}
    known = {*settings, *_HARDWARE, *_INPUT_LEN, *_OUTPUT_LEN, *_OWN_TEXT, *ServingResult.__struct_fields__}
    known.remove("random_range_ratio")  # that column is SGLang's
    others = {name: str(value) for name, value in metadata.items() if name not in known and _is_setting(name, value)}
    digest = hashlib.sha256(settings_json(others).encode()).hexdigest()[:6]
    return settings | {"other_metadata": digest if others else None}


def _end(date: Any, line: int) -> datetime | None:
    """The date is taken when the results are saved, by the local clock."""
    try:
        return datetime.fromisoformat(re.sub(r"^(\d{8})-", r"\1T", str(date))).replace(tzinfo=None) if date else None
    except ValueError:
        raise ReadError(f"the date should be like 20260309-100000, but is {str(date)[:40]!r}", line) from None


def serve_record(written: dict[str, Any], line: int, file: RawFile) -> Record:
    metadata = {name.lower().replace("-", "_"): value for name, value in written.items()}
    metadata = {name: value for name, value in metadata.items() if isinstance(value, str | int | float)}
    lengths = {
        "requested_input_len": _length(metadata, _INPUT_LEN),
        "requested_output_len": _length(metadata, _OUTPUT_LEN),
        "dataset_name": hub_id_or_base_name(str(metadata.get("dataset_name", ""))) or None,
        "random_range_ratio": None,  # vLLM's means another range than SGLang's
    }
    result = serving_result(written | lengths, line)
    ended_at = _end(written.get("date"), line)
    model = hub_id_or_base_name(str(written.get("model_id") or "")) or None
    run = serving_run(
        result,
        started_at=ended_at - timedelta(seconds=result.duration) if ended_at and 0 <= result.duration < 1e8 else None,
        ended_at=ended_at,
        model=model,
        hardware=_first(metadata, _HARDWARE),
        settings=settings_json(_metadata_settings(metadata) | load_settings(result)),
        tool_version=_first(metadata, _VERSION),
    )
    stamp = ended_at.isoformat() if ended_at else None
    return Record((stamp, model, result.duration, result.completed), [run, result], file, stamp=stamp)
