"""Why a run left no report."""

import re

from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.privacy import without_private_parts

_TAIL_CHARACTERS = 200_000
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_EXCEPTION = re.compile(
    r"^(?:\[rank\d+\]: )?((?:\w+\.)*(?:\w*(?:Error|Exception)|KeyboardInterrupt)(?:[:(].*)?)\s*$", re.M
)
_KILLED = re.compile(r"^.{0,200}(?:\bKilled\b|oom.kill|out of memory|CANCELLED|Segmentation fault).*$", re.M | re.I)
_PREFIX = re.compile(r"^(?:\[[^\]]*\])+[\s+-]*")


def last_exception(text: str) -> str | None:
    found = _EXCEPTION.findall(text) or _KILLED.findall(text)
    return without_private_parts(found[-1].strip()) if found else None


def failure_cause(logs: list[RawFile]) -> str:
    texts = []
    for log in logs:
        with log.rejecting():
            texts.append(_COLOUR.sub("", log.text[-_TAIL_CHARACTERS:]).strip())
    for text in texts:
        if cause := last_exception(text):
            return cause
    if any("Received traceback" in text for text in texts):
        return "Received traceback from the isolated process; the log does not hold it"
    for text in filter(None, texts):
        return f"no report; the log stops at: {without_private_parts(_PREFIX.sub('', text.splitlines()[-1]))}"
    return "no report, and no log says why"
