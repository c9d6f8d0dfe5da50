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


def working_devices(settings: dict[str, Any], visible: int) -> int | None:
    """Of the `visible` GPUs, which are all of the machine's unless the config picks some."""
    if settings.get("launcher") == "torchrun":
        processes, nodes = settings.get("launcher.nproc_per_node"), settings.get("launcher.max_nodes", 1)
        if not (isinstance(processes, int) and isinstance(nodes, int) and 0 < processes <= visible):
            return None
        return processes * nodes if 0 < nodes < 2**20 and nodes == settings.get("launcher.min_nodes", 1) else None
    if visible == 1 or settings.get("scenario") == "training":  # the trainer takes all that it sees
        return visible or None
    is_spread = any(value and key.startswith(_SPREADS_MODEL) for key, value in settings.items())
    return 1 if settings.get("backend") == "pytorch" and not is_spread else None
