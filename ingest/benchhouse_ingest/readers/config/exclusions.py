"""The rules under `exclude:`."""

import re
from collections.abc import Iterator
from typing import Any

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.parsing.path_patterns import path_regex
from benchhouse_ingest.reader import Int, Row

_RUN_ID = re.compile(r"[0-9a-f]{16}")
_EXAMPLE = "{run: ID, reason: TEXT} or {files: PATTERN, reason: TEXT}"


class Exclusion(Row):
    dataset = "exclusions"
    position: Int  # of the rule, from 1
    reason: str
    run_id: str | None = None
    pattern: str | None = None
    path_regex: str | None = None


def exclusions(section: Any) -> Iterator[Exclusion]:
    for position, rule in enumerate(section if isinstance(section, list) else [section], 1):
        try:
            yield from _rule(position, rule)
        except ReadError as error:
            raise ReadError(f"in rule {position} under exclude, {error}") from error


def _rule(position: int, written: Any) -> Iterator[Exclusion]:
    if not isinstance(written, dict):
        raise ReadError(f"write {_EXAMPLE}")
    rule = {key.lower(): value for key, value in written.items()}
    if unknown := [key for key in written if key.lower() not in ("run", "files", "reason")]:
        # Between braces, YAML ends a text at its first comma.
        hint = "put a reason that has a comma in quotes" if written[unknown[0]] == "" else f"write {_EXAMPLE}"
        raise ReadError(f"{unknown[0]!r} is no known key; {hint}")
    if ("run" in rule) == ("files" in rule):
        raise ReadError(f"give either run or files, as in {_EXAMPLE}")
    reason = rule.get("reason")
    if not (isinstance(reason, str) and reason.strip()):
        raise ReadError("a reason is required, as text")
    reason = " ".join(reason.split())
    key = "run" if "run" in rule else "files"
    for target in (rule[key] or [""]) if isinstance(rule[key], list) else [rule[key]]:
        if not (isinstance(target, str) and target.strip()):
            raise ReadError(f"{key} should be a text, or a list of texts")
        if key == "files":
            yield Exclusion(position, reason, pattern=target, path_regex=path_regex(target))
        elif _RUN_ID.fullmatch(run_id := target.strip().lower()):
            yield Exclusion(position, reason, run_id=run_id)
        else:
            raise ReadError(f"{target[:40]!r} is no run id, which has 16 characters from 0-9 and a-f")
