"""One test of llama-bench, whichever output it came from."""

import re
from datetime import UTC, datetime
from typing import Any

import msgspec

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.json_text import typed, typed_row
from benchhouse_ingest.parsing.privacy import base_name
from benchhouse_ingest.reader import Int, Record, Row, Run, settings_json
from benchhouse_ingest.readers.llama_cpp.bench.context import device_names, model_name

_SETTINGS = ("backends", "n_batch", "n_ubatch", "n_threads", "n_gpu_layers", "flash_attn", "type_k", "type_v")
# Left out at these values, so that a build which starts to print one of them continues the history of a setup.
_DEFAULTS = {
    "cpu_mask": "0x0",
    "poll": 50,
    "split_mode": "layer",
    "devices": "auto",
    "tensor_buft_overrides": "none",
    **dict.fromkeys(["use_mmap", "f16_kv", "mul_mat_q"], 1),
    **dict.fromkeys(["cpu_strict", "n_cpu_moe", "main_gpu", "no_kv_offload", "tensor_split", "use_direct_io"], 0),
    **dict.fromkeys(["embeddings", "no_op_offload", "no_host", "fit_target", "fit_min_ctx", "low_vram"], 0),
}
_OLD_BACKENDS = {
    "cuda": "CUDA",
    "vulkan": "Vulkan",
    "sycl": "SYCL",
    "opencl": "OpenCL",
    "metal": "Metal",
    "blas": "BLAS",
}
_BLAS_LIBRARY = re.compile(r"^(?:(?:MKL|Accelerate|OpenBLAS|BLIS|NVPL|BLAS|ZenDNN), )+")
_RPC_SERVER = re.compile(r"(?:RPC\d*\[)?[\w.-]+:\d{2,5}\b(?!-)\]?")  # remote devices go by their address
_DEVICE_GAP = re.compile(r", (?![^()]*\))")
_PLAIN_WORD = re.compile(r"[\w+-]{1,32}|\d*\.\d+")


class LlamaBenchTest(Row):
    dataset = "llama_bench_tests"
    n_prompt: Int
    n_gen: Int
    avg_ts: float
    n_depth: Int = 0
    stddev_ts: float | None = None
    avg_ns: float | None = None
    samples_ts: list[float] | None = None
    samples_ns: list[float] | None = None
    model_size: Int | None = None  # bytes
    printed_size: float | None = None  # Markdown has this in place of model_size
    printed_size_unit: str | None = None
    model_n_params: Int | None = None


class _Names(msgspec.Struct):
    build_commit: str | int | None = None
    build_number: Int | None = None
    cpu_info: str = ""
    gpu_info: str = ""
    model_filename: str = ""
    model_type: str | None = None
    model_name: str | None = None
    test_time: str | None = None


_OTHER_FIELDS = {*LlamaBenchTest.__struct_fields__, *_Names.__struct_fields__}


def _plain(value: Any) -> Any:
    """true, "1" and 1 are one value, as the outputs differ only in how they spell it."""
    text = _RPC_SERVER.sub("RPC", str(value).strip())
    if text.lower() in ("true", "false"):
        return int(text.lower() == "true")
    number = re.fullmatch(r"(-?\d{1,18})(?:[.,]0+)?", text)
    return int(number[1]) if number else text


def _settings(fields: dict[str, Any]) -> dict[str, Any]:
    values = {name: _plain(value) for name, value in fields.items()}
    settings = {name: values.get(name) for name in _SETTINGS}
    settings |= {name: values[name] for name, default in _DEFAULTS.items() if values.get(name, default) != default}
    if "cuda" in values and "backends" not in values:
        settings["backends"] = next((name for flag, name in _OLD_BACKENDS.items() if values.get(flag)), "CPU")
    # The tool lists its settings between these two fields. One that is newer than this reader still tells tests apart.
    names = list(fields)
    if "model_n_params" in names:
        for name in names[names.index("model_n_params") + 1 : names.index("n_prompt")]:
            is_known = name in _DEFAULTS or name in _SETTINGS or name in _OTHER_FIELDS
            if not is_known and "rpc" not in name and values[name] and _PLAIN_WORD.fullmatch(str(values[name])):
                settings[name] = values[name]
    return settings


def _hardware(names: _Names, settings: dict[str, Any]) -> str | None:
    gpus = [] if settings.get("devices") == "none" else _DEVICE_GAP.split(_RPC_SERVER.sub("RPC", names.gpu_info))
    if settings.get("split_mode") == "none":
        gpus = [name for index, name in enumerate(gpus) if index == settings.get("main_gpu", 0)]
    cpu = _BLAS_LIBRARY.sub("", " ".join(names.cpu_info.split()))
    return device_names(gpus) or (cpu if cpu not in ("", "CPU") else None)


def _utc_time(text: str, line: int) -> datetime:
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        raise ReadError(f"test_time should be like 2026-03-09T10:00:00Z, but is {text[:40]!r}", line) from None
    return time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time


def record_of(written: dict[str, Any], line: int, file: RawFile) -> Record:
    fields = {name: value for name, value in written.items() if value not in (None, "") or name == "model_n_params"}
    test, names = typed_row(fields, LlamaBenchTest, line), typed(fields, _Names, line)
    model_file = base_name(names.model_filename)
    # Files of one name and type can hold different models, which their sizes then tell apart.
    model_type = ", ".join(filter(None, [names.model_type, f"{test.model_size} bytes" if test.model_size else None]))
    settings = _settings(fields) | {"model_file": model_file, "model_type": model_type}
    settings |= {"n_prompt": test.n_prompt, "n_gen": test.n_gen, "n_depth": test.n_depth}
    started_at = _utc_time(names.test_time, line) if names.test_time else None
    run = Run(
        started_at=started_at,  # before the warm-up, whose length is unknown: so is the end
        is_utc=started_at is not None,
        task="feature_extraction" if settings.get("embeddings") else "text_generation",
        model=names.model_name or model_name(names.model_filename) or names.model_type,
        hardware=_hardware(names, settings),
        batch_size=settings["n_batch"],
        settings=settings_json(settings),
        tool_version=_version(names),
    )
    stamp = started_at.isoformat() if started_at else None
    key = (stamp, model_file or names.model_type, test.n_prompt, test.n_gen, test.n_depth, test.avg_ts, test.stddev_ts)
    return Record(key, [run, test], file, stamp=stamp, test=key[:5])


def _version(names: _Names) -> str | None:
    if names.build_commit is None:
        return None
    # Packaged builds are all number 0 or 1.
    return f"{names.build_commit} (b{names.build_number})" if (names.build_number or 0) > 1 else str(names.build_commit)
