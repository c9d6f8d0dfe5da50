"""The config: the model, the device and the work that was asked for."""

import functools
import re
from typing import Any

import msgspec

from benchhouse_ingest.parsing.json_text import typed
from benchhouse_ingest.parsing.local_names import folder_setting, local_name
from benchhouse_ingest.parsing.privacy import hub_id_or_base_name
from benchhouse_ingest.reader import Int, Row
from benchhouse_ingest.readers.optimum.settings import launched, section_settings, training_replicas, working_devices

# Of a call's options, numbers and switches word the workload, and text only under these names.
_TEXT_OPTIONS = frozenset(
    "version mode backend dtype quant_type bnb_4bit_quant_type bnb_4bit_compute_dtype quantization "
    "kv_cache_dtype weights activations".split()
)
# Early versions write these whatever the task.
_DEFAULT_SHAPES = {"feature_size": 80, "nb_max_frames": 3000, "audio_sequence_length": 16000}
_GPUS = ("cuda", "gpu", "rocm")
_NULL = msgspec.Raw(b"null")
_NUMBER = re.compile(r"\d+")
_SIZE = re.compile(r"(\d{1,18})(?:\.0)?")


class OptimumRun(Row):
    dataset = "optimum_runs"
    scenario: str | None
    device: str | None
    dataset_name: str | None
    num_samples: Int | None
    batch_size: Int | None
    sequence_length: Int | None
    max_new_tokens: Int | None
    min_new_tokens: Int | None
    num_beams: Int | None
    other_work: str | None  # further settings that change the amount of work, in words
    tree_task: str | None
    tree_hardware: str | None
    tree_model: str | None
    train_batch_size: Int | None = None  # of one device
    accumulation_steps: Int | None = None
    replicas: Int | None = None  # in training, the copies of the model that each take a batch
    processes: Int | None = None  # that torchrun starts on each node
    nodes: Int | None = None
    tracked_kwh: float | None = None  # one measure of the energy tracker, and its CO2
    tracked_co2_kg: float | None = None
    is_generation_tracked: bool | None = None


class _Generation(msgspec.Struct):
    max_new_tokens: int | None = None
    min_new_tokens: int | None = None
    num_beams: int | None = None
    do_sample: bool | None = None


class _Scenario(msgspec.Struct):
    name: str | None = None
    dataset_name: str | None = None
    dataset_config: str | None = None
    num_samples: int | None = None
    max_length: int | None = None
    new_tokens: int | None = None
    input_shapes: dict[str, Any] | None = None
    generate_kwargs: _Generation | None = None
    call_kwargs: dict[str, Any] | None = None
    dataset_shapes: dict[str, Any] | None = None
    training_arguments: dict[str, Any] | None = None


class _Environment(msgspec.Struct):
    cpu: str | None = None
    gpu: list[str] | str | None = None
    gpus: list[str] | None = None
    optimum_benchmark_version: str | None = None


class _Document(msgspec.Struct):
    name: str | int | None = None
    experiment_name: str | int | None = None
    backend: dict[str, Any] = {}
    scenario: dict[str, Any] | None = None
    benchmark: dict[str, Any] | None = None
    launcher: Any = None
    environment: _Environment | None = None
    # Releases before 0.1 keep these outside the backend.
    model: Any = None
    device: Any = None
    task: Any = None


class _PlainDocument(msgspec.Struct, kw_only=True, omit_defaults=True):
    """All that is read of a config, with its sections left as text."""

    backend: msgspec.Raw
    scenario: msgspec.Raw = _NULL
    benchmark: msgspec.Raw = _NULL
    launcher: msgspec.Raw = _NULL
    environment: _Environment | None = None
    name: Any = None
    experiment_name: Any = None
    model: Any = None
    device: Any = None
    task: Any = None
    config: None = None
    report: None = None


_PLAIN_CONFIG = msgspec.json.Decoder(_PlainDocument)


def is_config(document: dict[str, Any]) -> bool:
    return isinstance(document.get("backend"), dict)


def read_config(document: dict[str, Any]) -> "Config":
    """`read_config({})` stands for one that is missing."""
    return Config(typed(document, _Document))


def plain_config(data: bytes) -> "Config | None":
    """What `read_config` gives, straight from JSON that holds a faultless config and no report."""
    try:
        return _config_of(msgspec.json.encode(_PLAIN_CONFIG.decode(data)))
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None


@functools.lru_cache(maxsize=256)
def _config_of(data: bytes) -> "Config":
    """The runs of one setup share a Config, which spares sorting its settings for each."""
    return Config(msgspec.json.decode(data, type=_Document))


class Config:
    """What a config says. Runs share it, so it is never changed."""

    def __init__(self, parsed: _Document) -> None:
        self._backend = backend = parsed.backend
        self._environment = parsed.environment or _Environment()
        stated_scenario = parsed.scenario or parsed.benchmark or {}
        scenario = typed(stated_scenario, _Scenario)
        generation = scenario.generate_kwargs or _Generation()
        self.name = _text(parsed.name or parsed.experiment_name)
        self.scenario = scenario.name
        self.task = _text(backend.get("task", parsed.task))
        self.written_model = _text(backend.get("model", parsed.model))
        self.model = local_name(self.written_model) if self.written_model else None
        self.device = (_text(backend.get("device", parsed.device)) or "").partition(":")[0].lower() or None
        self.tool_version = self._environment.optimum_benchmark_version
        self.dataset = hub_id_or_base_name(scenario.dataset_name) if scenario.dataset_name else None
        self.num_samples = scenario.num_samples
        shapes = {
            key: size
            for key, value in (scenario.input_shapes or {}).items()
            if (size := _size(value)) and size != _DEFAULT_SHAPES.get(key)
        }
        self.batch_size = shapes.pop("batch_size", None)
        training = scenario.training_arguments or {}
        self.train_batch_size = _size(training.get("per_device_train_batch_size"))
        self.accumulation_steps = _size(training.get("gradient_accumulation_steps"))
        trained_length = _size((scenario.dataset_shapes or {}).get("sequence_length"))
        self.sequence_length = shapes.pop("sequence_length", trained_length)
        shapes.pop("num_choices", None)  # its default differs between versions
        # Where one of the two is given, the tool sets the other to it.
        self.max_new_tokens = scenario.new_tokens or generation.max_new_tokens or generation.min_new_tokens
        least = generation.min_new_tokens
        self.min_new_tokens = scenario.new_tokens or (self.max_new_tokens if least is None else least)
        self.num_beams = generation.num_beams
        self._do_sample = generation.do_sample
        self._other_work: dict[str, Any] = shapes | _options(scenario.call_kwargs)
        if scenario.dataset_config not in (None, "", "default"):
            self._other_work["dataset_config"] = scenario.dataset_config
        if (scenario.max_length or 0) > 0:
            self._other_work["max_length"] = scenario.max_length
        work = sorted(self._other_work.items())
        self.other_work = ", ".join(f"{key} {value}" for key, value in work) if work else None
        launcher = parsed.launcher if isinstance(parsed.launcher, dict) else {}
        self.settings = section_settings(backend, stated_scenario, launcher, self._other_work) | self._shared_settings()
        listed = self._environment.gpu or self._environment.gpus or []
        self._gpus = [listed] if isinstance(listed, str) else listed
        self._ids = list(map(int, _NUMBER.findall(str(backend.get("device_ids", "")))))
        self.hardware = self._hardware()
        visible = len(self._ids or self._gpus)
        self.devices = working_devices(self.settings, visible) if self.device in _GPUS else None
        self.processes, self.nodes = launched(self.settings)
        is_training = self.scenario == "training"
        self.replicas = training_replicas(self.settings, self.devices) if is_training else None

    def _shared_settings(self) -> dict[str, Any]:
        """Those that versions of the tool, or its scenarios, write in different places."""
        settings = self._other_work | folder_setting(self.written_model or "")
        settings |= {
            "backend": _text(self._backend.get("name")),
            "device": self.device,
            "scenario": self.scenario,
            "dataset": self.dataset,
            "num_samples": self.num_samples,
            "batch_size": self.batch_size or self.train_batch_size,
            "sequence_length": self.sequence_length,
            "max_new_tokens": self.max_new_tokens,
            "min_new_tokens": self.min_new_tokens,
            "num_beams": self.num_beams,
            "do_sample": self._do_sample,
        }
        return {key: value for key, value in settings.items() if value is not None}

    def _hardware(self) -> str | None:
        """The devices that ran. The environment lists every GPU of the machine, display cards too."""
        cpu = (self._environment.cpu or "").strip() or None
        if self.device not in _GPUS:
            return (
                f"{cpu} ({self.device})" if cpu and self.device not in (None, "cpu") else cpu if self.device else None
            )
        gpus, ids = self._gpus, self._ids
        if ids and max(ids) < len(gpus):
            gpus = [gpus[number] for number in ids]
        elif len(set(gpus)) != 1:
            return None
        elif ids:  # a container renumbers its GPUs
            gpus = gpus[:1] * len(ids)
        if len(gpus) == 1:
            return gpus[0]
        counts = {name: gpus.count(name) for name in gpus}
        return " + ".join(name if count == 1 else f"{count}x {name}" for name, count in counts.items())


def _text(value: Any) -> str | None:
    return str(value).strip() or None if isinstance(value, (str, int)) else None


def _size(value: Any) -> int | None:
    found = _SIZE.fullmatch(str(value))
    return int(found[1]) if found else None


def _scalar(value: Any) -> Any:
    if isinstance(value, str):
        return hub_id_or_base_name(value)
    return value if isinstance(value, bool | int | float) else None


def _options(section: Any) -> dict[str, Any]:
    if not (section and isinstance(section, dict)):
        return {}
    return {
        str(key): _scalar(value)
        for key, value in section.items()
        if isinstance(value, bool | int | float) or (key in _TEXT_OPTIONS and isinstance(value, str))
    }
