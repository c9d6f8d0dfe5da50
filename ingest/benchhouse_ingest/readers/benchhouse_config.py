"""benchhouse.yml: labels, path patterns and aliases for a folder and those below."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from benchhouse_ingest.errors import ReadError, UsageError
from benchhouse_ingest.labels import checked_label, label_key
from benchhouse_ingest.parsing.json_text import typed
from benchhouse_ingest.parsing.yaml_text import parse_yaml
from benchhouse_ingest.raw_file import RawFile
from benchhouse_ingest.records import Int, Reader, Record, Row, each_file
from benchhouse_ingest.walk import CONFIG_NAMES

_PATTERN_PARTS = re.compile(r"(\{[^{}]*\}|\*\*/?|\*|\?)")
_WILDCARDS = {"**/": "(?:[^/]+/)*", "**": ".*", "*": "[^/]*", "?": "[^/]"}


class LabelRule(Row):
    """Gives a label either one value, or the part of a path that `path_regex` captures."""

    dataset = "label_rules"
    label_key: str
    label_value: str | None = None
    path_regex: str | None = None
    position: Int = 0  # of the pattern, from 1


class Alias(Row):
    dataset = "aliases"
    label_key: str
    written: str
    alias: str


class _Config(msgspec.Struct):
    labels: dict[str, str] = {}
    paths: list[str] | str = []
    aliases: dict[str, dict[str, str]] = {}


def _sections(file: RawFile) -> dict[str, Any]:
    document = parse_yaml(file, all_text=True) or {}
    if not isinstance(document, dict):
        raise ReadError(f"it should hold the keys {', '.join(_Config.__struct_fields__)}")
    sections = {str(key).lower(): value for key, value in document.items() if value != ""}
    if unknown := sorted(sections.keys() - set(_Config.__struct_fields__)):
        raise ReadError(f"{unknown[0]!r} is no known key; those are {', '.join(_Config.__struct_fields__)}")
    return sections


def _read(file: RawFile) -> Iterator[Record]:
    config = typed(_sections(file), _Config)
    patterns = [config.paths] if isinstance(config.paths, str) else config.paths
    try:
        rows: list[Row] = [LabelRule(*checked_label(*label)) for label in config.labels.items()]
        for position, pattern in enumerate(patterns, 1):
            rows.extend(LabelRule(key, None, regex, position) for key, regex in _regexes(pattern).items())
        for key, names in config.aliases.items():
            rows.extend(Alias(label_key(key), written.strip(), alias.strip()) for written, alias in names.items())
    except UsageError as error:
        raise ReadError(str(error)) from error
    yield Record(file.location, rows, file)


def _regexes(pattern: str) -> dict[str, str]:
    """For each label of the pattern, a regex that captures it alone. A pattern may begin and end at any folder."""
    parts = _PATTERN_PARTS.split(pattern.replace("\\", "/").removeprefix("./").strip("/"))
    keys = {index: label_key(part[1:-1]) for index, part in enumerate(parts) if index % 2 and part.startswith("{")}
    if not keys or any("{" in literal or "}" in literal for literal in parts[::2]):
        raise ReadError(f"the path pattern {pattern!r} should name its labels in braces, as in results_{{hardware}}")

    def piece(index: int, captured: int) -> str:
        if index in keys:
            return "([^/]+?)" if index == captured else "[^/]+?"
        return _WILDCARDS[parts[index]] if index % 2 else re.sub(r"[][\\.^$+(){}|]", r"\\\g<0>", parts[index])

    return {
        key: r"^(?:[^/]+/)*?" + "".join(piece(index, captured) for index in range(len(parts))) + r"(?:\.gz|/.*)?$"
        for captured, key in keys.items()
    }


READERS = [
    Reader(
        format="benchhouse_config",
        description="benchhouse.yml",
        version=1,
        rows=(LabelRule, Alias),
        recognises=lambda file: file.name in CONFIG_NAMES,
        read=each_file(_read),
        group=lambda name: name if name in CONFIG_NAMES else None,  # so that no other reader is asked first
    )
]
