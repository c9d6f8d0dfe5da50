"""llama.cpp's --logdir logs. They look like YAML, but prompts and output make many of them invalid."""

import re
from collections.abc import Iterator

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.json_text import typed_row
from benchhouse_ingest.parsing.privacy import base_name
from benchhouse_ingest.parsing.times import find_stamp
from benchhouse_ingest.reader import Int, Reader, Record, Row, Run, each_file, settings_json
from benchhouse_ingest.readers.llama_cpp.bench.values import model_name
from benchhouse_ingest.readers.llama_cpp.log_keys import COUNTS, NUMBERS, values_in

_FOLDER = re.compile(r"(?P<above>.*)/(?P<name>(\d+)-(-?\d+)-(\d+)-(?P<model>[^/]+))")
# Year first, year last, or a whole date and a time. Neither 17 nor 2024 is a likely context size.
_DATED = re.compile(r"\d{2,4}-[01]?\d-(?:0?[1-9]|[12]\d|3[01])-|[0-3]?\d-[0-3]?\d-20[1-3]\d-|\d{6,}-")
_START = re.compile(rb"^binary: [^\n]+\n\s*build_commit: ", re.M)
_INPUTS, _TIMINGS = b"\n# User Inputs #", b"\n# Timings #"
_NO_SETTINGS = dict.fromkeys([*COUNTS, "build_commit", "model_desc", "time", "model"])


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


def _read(file: RawFile) -> Iterator[Record]:
    data = file.data
    inputs_at, timings_at = data.find(_INPUTS), data.rfind(_TIMINGS)
    last_line = data.count(b"\n") + 1
    if not 0 <= inputs_at < timings_at:
        raise ReadError("the log stops before its timings", last_line)
    if data.find(_TIMINGS) != timings_at and len(_START.findall(data)) > 1:
        raise ReadError("it holds several logs, one after another; save each as a file of its own")
    results_at = data.rfind(b"\n# Generation Results #", inputs_at, timings_at)
    build = values_in(data[:inputs_at])
    inputs = values_in(data[inputs_at : results_at if results_at > 0 else timings_at])
    timings = values_in(data[timings_at:])
    if not data.endswith(b"\n") and b"#" not in (cut := data[data.rfind(b"\n") + 1 :]):
        timings.pop(cut.partition(b":")[0].decode(errors="replace"), None)  # its number may lack digits
    if absent := [key for key in COUNTS[:4] if key not in timings]:
        raise ReadError(f"the timings lack {absent[0]}", last_line)
    log = typed_row(inputs | timings, LlamaCppLog)

    model_file = base_name(inputs.get("model", ""))
    file_model = re.sub(r"\.(gguf|bin)$", "", model_file) or None
    numbers = f"{log.batch_size}-{log.n_predict}-{log.ctx_size}-"
    folder = _FOLDER.fullmatch(file.folder)
    if folder and not folder["name"].startswith(numbers) and _DATED.match(folder["name"]):
        folder = None
    settings = inputs | build | {name: getattr(log, name) for name in NUMBERS}
    settings |= _NO_SETTINGS | {"model_file": model_file, "model_type": build.get("model_desc")}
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
        stamp or [timings.get(name) for name in COUNTS],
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
