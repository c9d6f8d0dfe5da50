"""What the path and the config name of an Aceso file say."""

import re

from benchhouse_ingest.reader import Row

_SIZE = r"(?:\d+x)?\d+(?:[_.]\d+)?[MBmb]|\d+layers"
_SIZE_WORD = r"(?i:tiny|mini|small|base|medium|x*large|huge|x+l)"
_IN_PATH = re.compile(r"(?P<above>.*)/(?P<family>[^/]+)/(?P<size>[^/]+)/(?:csv|top_configs)")
_IN_NAME = re.compile(rf"(?P<family>[A-Za-z][\w.-]*?)_(?P<size>{_SIZE})(?:_.*)?")


class AcesoSetup(Row):
    dataset = "aceso_setups"
    tree: str | None  # the folder that holds configs/ or runtime/
    family: str | None
    size: str | None
    variant: str | None  # a folder in the place of the size that is no size, such as time/ and memory/


def size_name(written: str) -> str:
    """7b and 7B are one size."""
    return re.sub(r"(?<=\d)[mb]$", lambda unit: unit[0].upper(), written)


def read_setup(folder: str, config: str | None) -> AcesoSetup:
    """Reads `<tree>/<configs|runtime>/<family>/<size>/csv`, or else a name such as `gpt_1_3B_4stages`."""
    if path := _IN_PATH.fullmatch(folder):
        parent, _, kind = path["above"].rpartition("/")
        tree = parent if kind in ("configs", "runtime") else None
        if re.fullmatch(_SIZE, path["size"]) or (tree is not None and re.fullmatch(_SIZE_WORD, path["size"])):
            return AcesoSetup(tree, path["family"], size_name(path["size"]), None)
        if tree is not None:
            return AcesoSetup(tree, path["family"], None, path["size"])
    name = _IN_NAME.fullmatch(config or "")
    return (
        AcesoSetup(None, name["family"], size_name(name["size"]), None) if name else AcesoSetup(None, None, None, None)
    )


def model_name(setup: AcesoSetup) -> str | None:
    return "_".join(filter(None, [setup.family, setup.size])) or None
