"""llama.cpp's --logdir logs. They look like YAML, but prompts and output make many of them invalid."""

import functools
import re
from collections.abc import Iterator
from typing import Any

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.json_text import typed_row
from benchhouse_ingest.parsing.privacy import base_name
from benchhouse_ingest.parsing.times import find_stamp
from benchhouse_ingest.reader import Int, Reader, Record, Row, Run, each_file, settings_json
from benchhouse_ingest.readers.llama_cpp.bench.values import model_name

_FOLDER = re.compile(r"(?P<above>.*)/(?P<name>(\d+)-(-?\d+)-(\d+)-(?P<model>[^/]+))")
# Year first, year last, or a whole date and a time. Neither 17 nor 2024 is a likely context size.
_DATED = re.compile(r"\d{2,4}-[01]?\d-(?:0?[1-9]|[12]\d|3[01])-|[0-3]?\d-[0-3]?\d-20[1-3]\d-|\d{6,}-")
_START = re.compile(rb"^binary: [^\n]+\n\s*build_commit: ", re.M)
_INPUTS, _TIMINGS = b"\n# User Inputs #", b"\n# Timings #"
_COUNTS = ("n_p_eval", "t_p_eval_us", "n_eval", "t_eval_us", "n_sample", "t_sample_us", "t_load_us")
_SWITCHES = ("numa", "mlock", "no_mmap", "memory_f32", "flash_attn", "no_mul_mat_q", "low_vram", "ignore_eos")
_NUMBERS = ("batch_size", "n_predict", "ctx_size", "threads", "n_gpu_layers", "top_k", "top_p")
# A list, since the user's text can look like any key. The tool is no longer developed.
_OTHER_INPUTS = frozenset(
    b"""
    cfg_scale chunks color cont_batching display_prompt dry_allowed_length dry_base dry_multiplier dry_penalty_last_n
    escape frequency_penalty hellaswag hellaswag_tasks in_prefix_bos instruct interactive interactive_first keep
    main_gpu min_keep min_p mirostat mirostat_ent mirostat_lr multiline_input n_probs no_penalize_nl penalize_nl
    ppl_output_type ppl_stride presence_penalty prompt_cache_all prompt_cache_ro random_prompt repeat_penalty
    rope_freq_base rope_freq_scale seed simple_io temp tensor_split tfs typ_p typical_p verbose_prompt
    xtc_probability xtc_threshold lora_init_without_apply
    """.split()
)
_PLAIN_INPUT = re.compile(rb"\n(\w+): (-?\d{1,18}(?:\.\d{1,9})?|true|false|\[[-+.\de, ]{1,300}\])(?= # |\r?\n)")
_LIBRARIES = {"cpu_has_cublas": "cublas", "cpu_has_cuda": "cuda", "cpu_has_blas": "blas"}
_FILE_INPUTS = ("model_draft", "lora_base")


def _keys(*names: str) -> re.Pattern[bytes]:
    # Only LF starts a line: the user's text can hold CR and other breaks, followed by what looks like a key.
    return re.compile(rb"\n(" + "|".join(names).encode() + rb"): ([^\n]*)")


_BUILD_KEYS = _keys("build_commit", "model_desc", "time", "debug", "optimize", r"cpu_has_\w+(?=: true)")
_INPUT_KEYS = _keys("model", *_FILE_INPUTS, *_SWITCHES, *_NUMBERS)
_TIMING_KEYS = _keys(*_COUNTS)


class LlamaCppLog(Row):
    dataset = "llama_cpp_logs"
    n_p_eval: Int
    t_p_eval_us: Int
    n_eval: Int
    t_eval_us: Int
    n_sample: Int | None = None
    t_sample_us: Int | None = None
    t_load_us: Int | None = None
    batch_size: Int | None = None
    n_predict: Int | None = None
    ctx_size: Int | None = None
    threads: Int | None = None
    n_gpu_layers: Int | None = None
    top_k: Int | None = None
    top_p: float | None = None
    numa: bool | None = None


def _values(pattern: re.Pattern[bytes], data: bytes, start: int, end: int) -> dict[str, str]:
    """The last occurrence of a key wins, as --alias can forge an earlier one."""
    found = pattern.findall(data, start, end)
    return {key.decode(): value.partition(b" # ")[0].strip().decode(errors="replace") for key, value in found}


@functools.lru_cache(4096)
def _other_input(name: bytes, text: bytes) -> tuple[str, Any]:
    value: Any = text == b"true"
    if text.startswith(b"["):
        shares = [f"{float(share):g}" for share in re.findall(rb"\d+\.?\d*(?:e[-+]\d+)?", text)]
        value = re.sub(r"(?:/0)+$", "", "/".join(shares))
    elif text not in (b"true", b"false"):
        value = int(text) if text.lstrip(b"-").isdigit() else float(text)
    return name.decode(), value


def _settings(log: LlamaCppLog, build: dict[str, str], inputs: dict[str, str], section: bytes) -> dict[str, Any]:
    settings = dict(_other_input(*pair) for pair in _PLAIN_INPUT.findall(section) if pair[0] in _OTHER_INPUTS)
    settings |= {name: getattr(log, name) for name in _NUMBERS}
    settings |= {name: inputs[name].lower() == "true" for name in _SWITCHES if name in inputs}
    settings |= {name: base_name(inputs[name]) for name in _FILE_INPUTS if inputs.get(name, "#")[:1] not in "#"}
    settings |= {
        _LIBRARIES.get(key, key): value == "true" for key, value in build.items() if value in ("true", "false")
    }
    return settings


def _read(file: RawFile) -> Iterator[Record]:
    data = file.data
    inputs_at, timings_at = data.find(_INPUTS), data.rfind(_TIMINGS)
    last_line = data.count(b"\n") + 1
    if not 0 <= inputs_at < timings_at:
        raise ReadError("the log stops before its timings", last_line)
    if data.find(_TIMINGS) != timings_at and len(_START.findall(data)) > 1:
        raise ReadError("it holds several logs, one after another; save each as a file of its own")
    build = _values(_BUILD_KEYS, data, 0, inputs_at)
    inputs = _values(_INPUT_KEYS, data, inputs_at, timings_at)
    timings = _values(_TIMING_KEYS, data, timings_at, len(data))
    if not data.endswith(b"\n") and b"#" not in (cut := data[data.rfind(b"\n") + 1 :]):
        timings.pop(cut.partition(b":")[0].decode(errors="replace"), None)  # its number may lack digits
    if absent := [key for key in _COUNTS[:4] if key not in timings]:
        raise ReadError(f"the timings lack {absent[0]}", last_line)
    log = typed_row(timings | inputs, LlamaCppLog)

    model_file = base_name(inputs.get("model", ""))
    file_model = re.sub(r"\.(gguf|bin)$", "", model_file) or None
    numbers = f"{log.batch_size}-{log.n_predict}-{log.ctx_size}-"
    folder = _FOLDER.fullmatch(file.folder)
    if folder and not folder["name"].startswith(numbers) and _DATED.match(folder["name"]):
        folder = None
    results_at = data.rfind(b" Results #", inputs_at, timings_at)
    settings = _settings(log, build, inputs, data[inputs_at : results_at if results_at > 0 else timings_at])
    settings |= {"model_file": model_file, "model_type": build.get("model_desc")}
    stamp = build.get("time")
    run = Run(
        started_at=find_stamp(stamp or file.name),
        task="perplexity" if b"\n# Perplexity Results #" in data else "text_generation",
        model=folder["model"] if folder else model_name(inputs.get("model", "")) or file_model,
        batch_size=log.batch_size,
        settings=settings_json(settings),
        tool_version=build.get("build_commit"),
        machine_folder=folder["above"].removesuffix("/models") if folder else None,
    )
    # A path counts only where it says something that the log does not, so a log copied out of its folder is one run.
    own_folder = f"{numbers}{file_model}"
    named_at = find_stamp(file.name)
    key = (
        stamp or [timings.get(name) for name in _COUNTS],
        folder["name"] if folder and folder["name"] != own_folder else None,
        str(named_at) if named_at and named_at != run.started_at else None,
    )
    yield Record(key, [run, log], file, stamp=stamp)


READERS = [
    Reader(
        format="llama_cpp_log",
        description="llama.cpp --logdir logs",
        version=2,
        rows=(LlamaCppLog,),
        recognises=lambda file: b"build_commit: " in file.head and _START.search(file.head, 0, 4096) is not None,
        read=each_file(_read),
        is_asked_first=True,
    )
]
