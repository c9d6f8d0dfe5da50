"""The settings of a config's sections, and the devices that they make sure."""

from typing import Any

from benchhouse_ingest.parsing.stated_settings import Setting, stated_settings

# The run has these as columns, or Config as settings under names that all versions share.
_BACKEND_READ = ("_target_", "name", "version", "model", "task", "device")
_SCENARIO_READ = ("_target_", "name", "dataset_name", "dataset_config", "num_samples", "max_length", "new_tokens")
_OPTIONS_READ = {
    "generate_kwargs": ("max_new_tokens", "min_new_tokens", "num_beams", "do_sample"),
    "training_arguments": ("per_device_train_batch_size",),
    "dataset_shapes": ("sequence_length",),
}
_SPREADS_MODEL = ("device_map", "tp_plan", "deepspeed_inference")


def _without(section: dict[str, Any], names: Any) -> dict[str, Any]:
    return {key: value for key, value in section.items() if value is not None and key not in names}


def section_settings(
    backend: dict[str, Any], scenario: dict[str, Any], launcher: dict[str, Any], other_work: dict[str, Any]
) -> dict[str, Setting]:
    """What is in `other_work` is a setting already."""
    stated = _without(backend, _BACKEND_READ) | {"backend_version": backend.get("version")}
    for copy, original in ("processor", "model"), ("processor_kwargs", "model_kwargs"):
        if backend.get(copy) == backend.get(original):  # the tool fills these in
            stated.pop(copy, None)
    for key, value in _without(scenario, (*_SCENARIO_READ, "input_shapes")).items():
        if isinstance(value, dict):
            stated[key] = _without(value, other_work if key == "call_kwargs" else _OPTIONS_READ.get(key, ()))
        else:
            stated[f"scenario.{key}"] = value
    stated["launcher"] = launcher.get("name")
    return stated_settings(stated) | stated_settings(_without(launcher, ("_target_", "name")), "launcher.")


def launched(settings: dict[str, Any]) -> tuple[int | None, int | None]:
    """torchrun's processes on each node, and its nodes, where the config makes them sure."""
    if settings.get("launcher") != "torchrun":
        return None, None
    nodes = settings.get("launcher.max_nodes", 1)
    is_fixed = nodes == settings.get("launcher.min_nodes", 1)
    return _count(settings.get("launcher.nproc_per_node")), _count(nodes) if is_fixed else None


def _count(value: Any) -> int | None:
    return value if isinstance(value, int) and 0 < value < 2**20 else None


def _is_spread(settings: dict[str, Any]) -> bool:
    return any(value and key.startswith(_SPREADS_MODEL) for key, value in settings.items())


def training_replicas(settings: dict[str, Any], devices: int | None) -> int | None:
    """The trainer gives a batch to each process or, in one process, to each GPU, unless they share one model."""
    processes, nodes = launched(settings)
    if processes and nodes and not settings.get("tp_plan"):
        return processes * nodes
    return 1 if _is_spread(settings) else devices


def working_devices(settings: dict[str, Any], visible: int) -> int | None:
    """Of the `visible` GPUs, which are all of the machine's unless the config picks some."""
    if settings.get("launcher") == "torchrun":
        processes, nodes = launched(settings)
        return processes * nodes if processes and nodes and processes <= visible else None
    if visible == 1 or settings.get("scenario") == "training":  # the trainer takes all that it sees
        return visible or None
    return 1 if settings.get("backend") == "pytorch" and not _is_spread(settings) else None
