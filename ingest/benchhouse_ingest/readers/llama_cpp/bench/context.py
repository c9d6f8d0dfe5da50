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
_HOME = re.compile(r"^(?:.*/)?(?:(?:home\w*|users?|scratch)/[^/]+|root|~[^/]*|[a-z]:)(?=/|$)", re.I)
_HUB_CACHE = re.compile(r"models--([^/]+?)--([^/]+)/snapshots/")
_ANY_FOLDER = re.compile(r"|\.\.?|models?|weights|data|tmp|mnt|downloads|desktop|documents|llama\.cpp", re.I)
_SUBFOLDER = re.compile(r"[\d.x]+[bm]|gguf|ggml|(?:b?f|i?q)\d\w*", re.I)


def model_name(path: str) -> str | None:
    """The converter's default names are shared by any number of models, so the folder must tell which it is."""
    name = _FILE_ENDING.sub("", base_name(path))
    if not _NAMELESS.fullmatch(name):
        return name or None
    folder = _model_folder(path.replace("\\", "/"))
    return f"{folder}/{name}" if folder else None


def _model_folder(path: str) -> str:
    """The last folder, and the one above it where that is a mere size or format. A user's home is never named."""
    if cached := _HUB_CACHE.search(path):
        return f"{cached[1]}/{cached[2]}"
    kept: list[str] = []
    for part in reversed(_HOME.sub("", path.rpartition("/")[0]).split("/")):
        if _ANY_FOLDER.fullmatch(part):
            break
        kept.insert(0, part)
        if not _SUBFOLDER.fullmatch(part):
            break
    return "/".join(kept)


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
