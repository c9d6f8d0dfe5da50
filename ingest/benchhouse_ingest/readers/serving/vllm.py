"""`vllm bench serve`, with the user's --metadata."""

import hashlib
import re
from datetime import datetime, timedelta
from typing import Any

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.parsing.privacy import hub_id_or_base_name, without_private_parts
from benchhouse_ingest.raw_file import RawFile
from benchhouse_ingest.readers.serving.result import ServingResult, load_settings, serving_result, serving_run
from benchhouse_ingest.records import Record, settings_json

_HARDWARE = ("hardware", "gpu", "gpu_type", "gpu_name", "accelerator")
_VERSION = ("vllm_version", "version", "commit", "git_commit", "commit_id")
_INPUT_LEN = ("input_len", "random_input_len", "isl")
_OUTPUT_LEN = ("output_len", "random_output_len", "osl")
_TUNING = re.compile(
    r"label|tag|variant|config|deployment|gateway|engine|framework|dataset|precision|quantization|(?:kv_cache_)?dtype"
    r"|[tpde]p(?:_size)?|\w+_parallel_size|(?:\w+_)?replicas|num_gpus|max_num_seqs|max_num_batched_tokens|max_model_len"
    r"|gpu_memory_utilization|enable_prefix_caching|enforce_eager"
)
_OWN_TEXT = ("backend", "endpoint_type", "model", "model_id", "tokenizer_id")
_NO_SETTING = re.compile(
    r"(?:^|_)(?:date|time|timestamp|commit|sha|version|build|run|id|seed|key|token|secret|password|auth)(?:_|$)"
    r"|_ms$|throughput|goodput|rtfx|^max_(?:output|concurrent)_"  # results
)


def _first(metadata: dict[str, Any], names: tuple[str, ...]) -> str | None:
    return next((without_private_parts(str(metadata[name]), 80) for name in names if metadata.get(name)), None)


def _length(metadata: dict[str, Any], names: tuple[str, ...]) -> int | None:
    text = _first(metadata, names) or ""
    return int(text) if text.isdecimal() else None


def _metadata_settings(metadata: dict[str, Any]) -> dict[str, Any]:
    """Known keys are kept. Others may hold anything, so only a digest of them is, which keeps their runs apart."""
    settings = {name: _first(metadata, (name,)) for name in metadata if _TUNING.fullmatch(name)}
    known = {*settings, *_HARDWARE, *_INPUT_LEN, *_OUTPUT_LEN, *_OWN_TEXT, *ServingResult.__struct_fields__}
    others = {
        name: value
        for name, value in metadata.items()
        if isinstance(value, str) and name not in known and not _NO_SETTING.search(name)
    }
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
