"""The manifest lists the lake's sources and parts. Replacing this one file is what commits a change."""

import hashlib
import os
import shutil
import zlib
from pathlib import Path

import msgspec

from benchhouse_ingest.errors import BenchhouseError
from benchhouse_ingest.outcome import Tally

FORMAT_VERSION = 1
SCRATCH = ".scratch"  # holds drafts while a change is under way
_NAME = "manifest.json"


class Label(msgspec.Struct):
    value: str
    ingest_number: int


class Source(msgspec.Struct):
    location: str
    is_file: bool = False
    labels: dict[str, Label] = {}
    requested_revision: str | None = None  # the branch, tag or commit that was given, for a source with versions
    revision: str | None = None  # the commit that was last read
    is_missing: bool = False


class Part(msgspec.Struct):
    name: str
    rows: int
    crc32: int


class Visit(msgspec.Struct):
    """The last ingest of some sources. While their listing has this fingerprint, there is nothing new to read."""

    fingerprint: str
    tally: Tally


class Manifest(msgspec.Struct):
    format_version: int = FORMAT_VERSION
    ingest_number: int = 0
    sources: list[Source] = []
    parts: dict[str, list[Part]] = {}
    visits: dict[str, Visit] = {}  # by set of sources; only a cache

    def content_id(self) -> str:
        """Changes whenever the tables built from the lake could."""
        return hashlib.sha256(msgspec.json.encode((self.sources, self.parts), order="sorted")).hexdigest()[:24]


class _Version(msgspec.Struct):
    format_version: int


def load_manifest(lake: Path) -> Manifest:
    """A lake that does not exist yet is empty."""
    path = lake / _NAME
    if not path.exists():
        if any(lake.glob("*/*.parquet")):
            raise BenchhouseError(f"{path} is missing, although the lake holds data. Restore it from a backup")
        return Manifest()
    data = path.read_bytes()
    try:
        version = msgspec.json.decode(data, type=_Version).format_version
        if version > FORMAT_VERSION:
            raise BenchhouseError(
                f"{lake} has format version {version}, from a newer release; this one reads up to {FORMAT_VERSION}. "
                "Upgrade benchhouse. Nothing was changed"
            )
        return msgspec.json.decode(data, type=Manifest)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise BenchhouseError(f"{path} is damaged ({error}). Restore it from a backup") from error


def save_manifest(lake: Path, manifest: Manifest) -> None:
    lake.mkdir(parents=True, exist_ok=True)
    draft = lake / f"{_NAME}.tmp"
    draft.write_bytes(msgspec.json.format(msgspec.json.encode(manifest)))
    flush_to_disk(draft)
    draft.replace(lake / _NAME)
    flush_to_disk(lake)


def flush_to_disk(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def checksum(path: Path) -> int:
    crc = 0
    with path.open("rb") as stream:
        while block := stream.read(2**20):
            crc = zlib.crc32(block, crc)
    return crc


def verify_parts(lake: Path, manifest: Manifest) -> None:
    """A flipped bit in a Parquet page can read as another number, so parts are checked before they are used."""
    for dataset, parts in manifest.parts.items():
        for part in parts:
            path = lake / dataset / part.name
            if not path.exists() or checksum(path) != part.crc32:
                raise BenchhouseError(
                    f"{path} is {'damaged' if path.exists() else 'missing'}. "
                    "Restore it from a backup, or build a new warehouse from the raw files"
                )


def clear_leftovers(lake: Path, manifest: Manifest) -> None:
    """Remove the parts that the manifest does not list: replaced ones, and those of a change that was cut short."""
    listed = {(dataset, part.name) for dataset, parts in manifest.parts.items() for part in parts}
    shutil.rmtree(lake / SCRATCH, ignore_errors=True)
    for path in lake.glob("*/part-*.parquet"):
        if (path.parent.name, path.name) not in listed:
            path.unlink()
    (lake / f"{_NAME}.tmp").unlink(missing_ok=True)
