"""ML.ENERGY's leaderboard: v2 has a file per configuration, and v3 lists them by task and again by model."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import msgspec

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.json_text import json_objects, typed
from benchhouse_ingest.parsing.stated_settings import stated_settings
from benchhouse_ingest.reader import Int, Reader, Record, Row, Run, each_file, settings_json

_V2_ENERGY = re.compile(rb'"Energy/(?:req|image|video) \(J\)"\s*:')
_V3_ENERGY = re.compile(rb'"energy_per_(?:request|image|video)_joules"\s*:')
_V2_FAMILIES = ("llm_text_generation", "mllm_text_generation", "diffusion")
_V2_NAMES = {
    "Model": "model_id",
    "GPU": "gpu_model",
    "TP": "tensor_parallel",
    "PP": "pipeline_parallel",
    "Energy/req (J)": "energy_per_request_joules",
    "Energy/image (J)": "energy_per_image_joules",
    "Energy/video (J)": "energy_per_video_joules",
    "Avg TPOT (s)": "mean_tpot_s",
    "Token tput (tok/s)": "output_throughput_tokens_per_sec",
    "Avg Output Tokens": "avg_output_len",
    "Avg BS (reqs)": "avg_batch_size",
    "Max BS (reqs)": "max_num_seqs",
    "Batch latency (s)": "batch_latency_s",
    "Batch size": "batch_size",
    "Denoising steps": "inference_steps",
    "Frames": "num_frames",
}
_DEGREES = ("tensor_parallel", "pipeline_parallel", "expert_parallel", "data_parallel", "ring_degree", "ulysses_degree")
_ABOUT_THE_MODEL = ("nickname", "architecture", "notes", "display_name", "task_display_name", "description", "url")
_MEASURED = re.compile(r"^(?:avg|mean|median|peak|total|p\d+)_|throughput|_(?:joules|watts|m?s|billions)$|_updated$")


class MlEnergyConfig(Row):
    dataset = "ml_energy_configs"
    release: Int
    item: str  # request, image or video
    batch_size: Int | None
    item_j: float | None
    mean_power_w: float | None
    mean_batch_size: float | None
    mean_output_tokens: float | None
    tokens_per_s: float | None
    tpot_mean_s: float | None
    itl_p50_ms: float | None
    itl_p90_ms: float | None
    itl_p95_ms: float | None
    itl_p99_ms: float | None
    batch_latency_s: float | None
    steps: Int | None
    frames: Int | None
    width: Int | None
    height: Int | None


class _Config(msgspec.Struct):
    """Under the names of v3."""

    model_id: str
    gpu_model: str
    task: str | None = None
    num_gpus: int | None = None
    weight_precision: str | None = None
    tensor_parallel: int | None = None
    pipeline_parallel: int | None = None
    expert_parallel: int | None = None
    data_parallel: int | None = None
    ring_degree: int | None = None
    ulysses_degree: int | None = None
    max_num_seqs: int | None = None
    batch_size: int | None = None
    energy_per_request_joules: float | None = None
    energy_per_image_joules: float | None = None
    energy_per_video_joules: float | None = None
    avg_power_watts: float | None = None
    avg_batch_size: float | None = None
    avg_output_len: float | None = None
    output_throughput_tokens_per_sec: float | None = None
    mean_tpot_s: float | None = None
    median_itl_ms: float | None = None
    p90_itl_ms: float | None = None
    p95_itl_ms: float | None = None
    p99_itl_ms: float | None = None
    batch_latency_s: float | None = None
    inference_steps: int | None = None
    num_frames: int | None = None
    image_width: int | None = None
    image_height: int | None = None
    video_width: int | None = None
    video_height: int | None = None


class _List(msgspec.Struct):
    configurations: list[dict[str, Any]]


def _recognises(file: RawFile) -> bool:
    head = file.head
    if not file.name.lower().endswith((".json", ".jsonl")) and not head.lstrip().startswith(b"{"):
        return False
    if b'"configurations"' in head:
        return _V3_ENERGY.search(head) is not None
    return b'"Energy/' in head and b'"Model"' in head and _V2_ENERGY.search(head) is not None


def _v2_task(folder: str, model: str) -> str | None:
    """From `<family>/<task>/<GPU>/<org>/<model>`. Two families have a task called chat."""
    parts = folder.split("/")[: -len(model.split("/")) - 1]
    return "/".join(parts[-2:]) if len(parts) > 1 and parts[-2] in _V2_FAMILIES else None


def _is_other_setting(name: str, value: Any) -> bool:
    is_read = name in _Config.__struct_fields__ or name in _ABOUT_THE_MODEL
    return isinstance(value, str | int) and not is_read and not _MEASURED.search(name)


def _record(release: int, fields: dict[str, Any], file: RawFile, line: int, listed: Counter[Any]) -> Record:
    trimmed = {name: " ".join(value.split()) for name, value in fields.items() if isinstance(value, str)}
    config = typed(fields | trimmed, _Config, line)
    item = next((item for item in ("request", "image", "video") if f"energy_per_{item}_joules" in fields), None)
    if item is None:
        raise ReadError(f"a configuration of {config.model_id} has no energy per request, image or video", line)
    task, gpus = config.task, config.num_gpus
    if release == 2:
        task, gpus = (
            _v2_task(file.folder, config.model_id),
            (config.tensor_parallel or 1) * (config.pipeline_parallel or 1),
        )
    measured = MlEnergyConfig(
        release=release,
        item=item,
        batch_size=config.max_num_seqs or config.batch_size,
        item_j=getattr(config, f"energy_per_{item}_joules"),
        mean_power_w=config.avg_power_watts,
        mean_batch_size=config.avg_batch_size,
        mean_output_tokens=config.avg_output_len,
        tokens_per_s=config.output_throughput_tokens_per_sec,
        tpot_mean_s=config.mean_tpot_s,
        itl_p50_ms=config.median_itl_ms,
        itl_p90_ms=config.p90_itl_ms,
        itl_p95_ms=config.p95_itl_ms,
        itl_p99_ms=config.p99_itl_ms,
        batch_latency_s=config.batch_latency_s,
        steps=config.inference_steps,
        frames=config.num_frames,
        width=config.image_width or config.video_width,
        height=config.image_height or config.video_height,
    )
    others = {name: value for name, value in fields.items() if _is_other_setting(name, value)}
    settings: dict[str, Any] = stated_settings(others) | {name: getattr(config, name) for name in _DEGREES}
    settings |= {
        "batch_size": measured.batch_size,
        "precision": config.weight_precision,
        "steps": measured.steps,
        "frames": measured.frames,
        "width": measured.width,
        "height": measured.height,
    }
    setup = (task, config.model_id, config.gpu_model, gpus, settings_json(settings))
    listed[setup] += 1  # two published results of one configuration are no repeats
    settings["listing"] = listed[setup] if listed[setup] > 1 else None
    run = Run(
        task=task,
        model=config.model_id,
        hardware=config.gpu_model if gpus in (None, 1) else f"{gpus}x {config.gpu_model}",
        batch_size=measured.batch_size,
        settings=settings_json(settings),
        tool_version=f"v{release}",
        devices=gpus if gpus and gpus > 0 else None,
    )
    # Nothing of the file's layout is in the key, so a model's file adds no runs to those of the task's file.
    key = (task, run.model, config.gpu_model, gpus, run.batch_size, measured.item_j)
    return Record(key, [run, measured], file, is_copy="parallelization" in fields)


def _read(file: RawFile) -> Iterator[Record]:
    listed: Counter[Any] = Counter()
    for line, document in json_objects(file):
        if "configurations" in document:
            for fields in typed(document, _List, line).configurations:
                degrees = fields.get("parallelization")
                yield _record(3, document | fields | (degrees if isinstance(degrees, dict) else {}), file, line, listed)
        else:
            yield _record(
                2, {name: document[key] for key, name in _V2_NAMES.items() if key in document}, file, line, listed
            )


READERS = [
    Reader(
        format="ml_energy",
        description="ML.ENERGY's leaderboard results, v2 and v3",
        version=2,
        rows=(MlEnergyConfig,),
        recognises=_recognises,
        read=each_file(_read),
    )
]
