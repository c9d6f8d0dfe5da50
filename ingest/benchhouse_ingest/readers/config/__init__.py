"""benchhouse.yml: labels, path patterns, aliases, table mappings and exclusions for a folder and those below."""

from collections.abc import Iterator
from typing import Any

import msgspec

from benchhouse_ingest.errors import ReadError, UsageError
from benchhouse_ingest.files import CONFIG_NAMES
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.json_text import typed
from benchhouse_ingest.parsing.labels import checked_label, label_key
from benchhouse_ingest.parsing.path_patterns import label_regexes, path_regex
from benchhouse_ingest.parsing.yaml_text import parse_yaml
from benchhouse_ingest.reader import Int, Reader, Record, Row, each_file
from benchhouse_ingest.readers.config.exclusions import Exclusion, exclusions
from benchhouse_ingest.readers.mapped_table.mapping import checked_mapping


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


class TableMapping(Row):
    dataset = "table_mappings"
    pattern: str
    path_regex: str
    mapping: str  # JSON


class _Config(msgspec.Struct):
    labels: dict[str, str] = {}
    paths: list[str] | str = []
    aliases: dict[str, dict[str, str]] = {}
    tables: list[dict[str, Any]] = []
    exclude: Any = []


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
            rows.extend(LabelRule(key, None, regex, position) for key, regex in label_regexes(pattern).items())
        for key, names in config.aliases.items():
            rows.extend(Alias(label_key(key), written.strip(), alias.strip()) for written, alias in names.items())
    except UsageError as error:
        raise ReadError(str(error)) from error
    yield Record(file.location, [*rows, *_table_mappings(config.tables), *exclusions(config.exclude)], file)


def _table_mappings(tables: list[dict[str, Any]]) -> Iterator[TableMapping]:
    for number, entry in enumerate(tables, 1):
        try:
            mapping = checked_mapping(entry)
        except ReadError as error:
            raise ReadError(f"in table {number}, {error}") from error
        for pattern in [mapping.files] if isinstance(mapping.files, str) else mapping.files:
            yield TableMapping(pattern, path_regex(pattern), msgspec.json.encode(mapping).decode())


READERS = [
    Reader(
        format="benchhouse_config",
        description="benchhouse.yml",
        version=2,
        rows=(LabelRule, Alias, TableMapping, Exclusion),
        recognises=lambda file: file.name in CONFIG_NAMES,
        read=each_file(_read),
        group=lambda name: name if name in CONFIG_NAMES else None,  # so that no other reader is asked first
    )
]
