"""Paths of someone's disk, which often name its user."""

import re
from collections.abc import Iterator

_LOCAL_PATH = re.compile(r"[/~.\\]|[A-Za-z]:[/\\]")
_IN_HUB_CACHE = re.compile(r"(?:models|datasets)--([^/\\]+?)--([^/\\]+)")
_SLASH = r"[/\\]+"
_PART = r"""[^\s/\\'"`()<>\[\]{},;:|]+"""
# One backslash with no drive starts an escape, and </b> ends a tag.
_ROOT = r"(?!\\[^\\]|(?<=<)/\w+>)(?:file:/*|~(?:[A-Za-z][\w.-]*)?|[A-Za-z]:)?"
# A folder's name may hold a space, and a full name after `Users` two.
_FULL_NAME = rf"(?<=Users[/\\]){_PART}(?: {_PART}){{1,2}}(?=[/\\])"
_FOLDER = rf"(?:{_FULL_NAME}|{_PART}(?: (?=\w){_PART}(?=[/\\]))?)"
_PATH = re.compile(
    # In quotes, or as a whole value, a path may hold spaces anywhere.
    rf"""(?<=['"`]){_ROOT}{_SLASH}[\w.][^'"`\n]*(?=['"`])|\A{_ROOT}{_SLASH}[\w.](?:(?! [~/\\])[^'"`\n:,;])*\Z"""
    rf"""|(?:(?<![^\s'"`=(\[{{<,;:|@])|(?<=-[ILo])|(?<=\s>))(?!(?<=:)//){_ROOT}(?:{_SLASH}(?=[\w.$@~-]){_FOLDER})+[/\\]?"""
)
_HOME = re.compile(rf"(?:^|[/\\])(?:home\d*|Users){_SLASH}({_FULL_NAME}|{_PART})|(?<![\w.])~([A-Za-z][\w.-]*)/")


def base_name(path: str) -> str:
    return re.split(r"[/\\]", path.rstrip("/\\"))[-1]


def hub_id_or_base_name(name: str) -> str:
    """`org/name` stays whole. Of a path on someone's disk, only the last part is kept."""
    if cached := "--" in name and _IN_HUB_CACHE.search(name):
        return f"{cached[1]}/{cached[2]}"
    is_path = _LOCAL_PATH.match(name) or name.count("/") > 1 or "\\" in name
    return base_name(name) if is_path else name


def without_folders(text: str, mark: str = "...") -> str:
    """Each absolute path becomes `mark` and its last part."""
    if "/" not in text and "\\" not in text:
        return text
    return _PATH.sub(lambda path: f"{mark}/{base_name(path[0])}", text)


def home_owners(text: str) -> Iterator[str]:
    return ((home[1] or home[2]).rstrip(".") for home in _HOME.finditer(text))
