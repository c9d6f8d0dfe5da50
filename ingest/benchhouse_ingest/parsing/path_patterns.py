"""The path patterns of benchhouse.yml, as regular expressions for SQL. One may begin and end at any folder."""

import re

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.parsing.labels import label_key

_PARTS = re.compile(r"(\{[^{}]*\}|\*\*/?|\*|\?)")
_WILDCARDS = {"**/": "(?:[^/]+/)*", "**": ".*", "*": "[^/]*", "?": "[^/]"}
_LONGEST = 1000


def path_regex(pattern: str, captured: int | None = None) -> str:
    """`captured` is the position, among the pattern's parts, of the label to capture."""

    def piece(index: int, part: str) -> str:
        if index % 2 == 0:
            return re.sub(r"[][\\.^$+(){}|]", r"\\\g<0>", part)
        return _WILDCARDS.get(part) or ("([^/]+?)" if index == captured else "[^/]+?")

    return r"^(?:[^/]+/)*?" + "".join(piece(*part) for part in enumerate(_parts(pattern))) + r"(?:\.gz|/.*)?$"


def label_regexes(pattern: str) -> dict[str, str]:
    """For each {label} of the pattern, a regex that captures it alone."""
    parts = _parts(pattern)
    keys = {label_key(part[1:-1]): index for index, part in enumerate(parts) if index % 2 and part.startswith("{")}
    if not keys or any("{" in literal or "}" in literal for literal in parts[::2]):
        raise ReadError(f"the path pattern {pattern!r} should name its labels in braces, as in results_{{hardware}}")
    return {key: path_regex(pattern, index) for key, index in keys.items()}


def _parts(pattern: str) -> list[str]:
    if not 0 < len(pattern) <= _LONGEST:
        raise ReadError(f"a path pattern should have 1 to {_LONGEST:,} characters")
    return _PARTS.split(pattern.replace("\\", "/").removeprefix("./").strip("/"))
