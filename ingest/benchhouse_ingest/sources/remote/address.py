"""The spelling of hf:// and s3:// addresses."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from benchhouse_ingest.errors import UsageError

_NAME = r"\w(?:[\w.-]*\w)?"
# A revision with a slash is written with %2F, except for the two kinds that the Hub itself makes.
_HUB = re.compile(
    rf"hf://datasets/(?P<repository>{_NAME}/{_NAME})(?:@(?P<revision>refs/(?:pr|convert)/[^/]+|[^/]+))?(?P<path>/.*)?",
    re.ASCII,
)
_HUB_PAGE = re.compile(rf"https?://(?:huggingface|hf)\.co/datasets/({_NAME}/{_NAME})")
_S3 = re.compile(r"s3://(?P<bucket>[\w.-]+)(?P<path>/.*)?", re.ASCII)


class Address(NamedTuple):
    root: str  # hf://datasets/ORG/NAME or s3://BUCKET
    path: str  # below the root, and empty for all of it
    revision: str | None = None

    @property
    def is_hub(self) -> bool:
        return self.root.startswith("hf://")

    @property
    def repository(self) -> str:
        return self.root.removeprefix("hf://datasets/")

    @property
    def location(self) -> str:
        """Its name in the lake. Every revision has the same."""
        return joined(self.root, self.path)


def is_remote(location: str) -> bool:
    return re.match(r"[A-Za-z][\w+.-]*://", location) is not None


def joined(*parts: str) -> str:
    return "/".join(filter(None, parts))


def parse_address(given: str) -> Address:
    if hub := _HUB.fullmatch(given):
        revision = hub["revision"] and unquote(hub["revision"])
        return Address(f"hf://datasets/{hub['repository']}", _path(given, hub["path"]), revision)
    if s3 := _S3.fullmatch(given):
        return Address(f"s3://{s3['bucket']}", _path(given, s3["path"]))
    if page := _HUB_PAGE.match(given):
        raise UsageError(f"that is the dataset's web page; give hf://datasets/{page[1]}")
    # The address is not repeated, as it may hold a password.
    raise UsageError("an address is hf://datasets/ORG/NAME[@REVISION][/FOLDER] or s3://BUCKET[/FOLDER]")


def _path(given: str, path: str | None) -> str:
    parts = [part for part in (path or "").split("/") if part not in ("", ".")]
    if ".." in parts:
        raise UsageError(f"write {given} without '..'")
    return joined(*parts)
