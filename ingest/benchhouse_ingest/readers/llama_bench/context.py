"""What llama.cpp's log lines say of the model and the hardware, which its tables leave out."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from benchhouse_ingest.parsing.privacy import base_name

_DEVICE = re.compile(
    r"\bDevice (\d+): (.+?), (?:compute capability|gfx)"
    r"|ggml_vulkan: (\d+) = (.+?)(?: \([^()]*\))? \| uma"
    r"|ggml_metal\w*: (GPU) name:\s+(Apple .+)"
)
_MODEL_FILE = re.compile(r"llama_model_loader: loaded meta data with .* from (.+?) \(version")
_HUB_MODEL = re.compile(r"Model: https://huggingface\.co/([\w.-]+/[\w.-]+)")  # as llama.cpp's own reports have it
_SETTING = re.compile(r"(\w+) = (-?\d+)")
_FILE_ENDING = re.compile(r"(?:-\d{5}-of-\d{5})?\.(?:gguf|bin)$", re.I)
_NAMELESS = re.compile(r"(?:ggml[-_])?model(?:[-_.](?:b?f|i?q)\d\w*)?", re.I)


def model_name(path: str) -> str | None:
    """None for the converter's default names, which any number of models share."""
    name = _FILE_ENDING.sub("", base_name(path))
    return None if not name or _NAMELESS.fullmatch(name) else name


def device_names(names: Iterable[str]) -> str | None:
    counts = Counter(" ".join(name.split()) for name in names if name.strip())
    return " + ".join(f"{count}x {name}" if count > 1 else name for name, count in counts.items()) or None


@dataclass(frozen=True)
class Context:
    devices: tuple[str, ...] = ()
    model: str | None = None
    settings: tuple[tuple[str, str], ...] = ()  # the line that llama-batched-bench prints above its table
    tables_before: int = 0

    def after(self, line: str) -> "Context":
        if "n_kv_max = " in line:
            return replace(self, settings=tuple(_SETTING.findall(line)))
        if device := _DEVICE.search(line):
            index, name = (part for part in device.groups() if part)
            earlier = self.devices[: int(index)] if index.isdigit() else ()
            return replace(self, devices=(*earlier, name.strip()))
        if loaded := _MODEL_FILE.search(line):
            return replace(self, model=model_name(loaded[1]))
        if hub_model := _HUB_MODEL.match(line):
            return replace(self, model=hub_model[1])
        if line.startswith("#"):
            return replace(self, model=None, devices=())  # a new section of a document
        return self

    def after_table(self) -> "Context":
        """The next table may be of another command, on another machine."""
        return Context(tables_before=self.tables_before + 1)
