"""One module per format. Each lists its `READERS`, and is found here by itself."""

import functools
import hashlib
import importlib
import pkgutil

from benchhouse_ingest.records import Reader


def all_readers() -> tuple[Reader, ...]:
    return _discover()


@functools.cache
def _discover() -> tuple[Reader, ...]:
    names = sorted(module.name for module in pkgutil.iter_modules(__path__))
    readers = [reader for name in names for reader in importlib.import_module(f"{__name__}.{name}").READERS]
    return tuple(sorted(readers, key=lambda reader: not reader.is_asked_first))


def signature(reader: Reader) -> str:
    return f"{reader.format}:{reader.version}"


def joint_signature() -> str:
    """Changes whenever a reader is added or corrected."""
    return hashlib.sha256(" ".join(map(signature, all_readers())).encode()).hexdigest()[:12]
