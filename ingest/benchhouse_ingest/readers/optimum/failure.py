"""Why a run left no report."""

import re

from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.privacy import without_private_parts
from benchhouse_ingest.parsing.tracebacks import COLOUR, last_exception

_TAIL_CHARACTERS = 200_000
_PREFIX = re.compile(r"^(?:\[[^\]]*\])+[\s+-]*")


def failure_cause(logs: list[RawFile]) -> str:
    texts = []
    for log in logs:
        with log.rejecting():
            texts.append(COLOUR.sub("", log.text[-_TAIL_CHARACTERS:]).strip())
    for text in texts:
        if cause := last_exception(text):
            return cause
    if any("Received traceback" in text for text in texts):
        return "Received traceback from the isolated process; the log does not hold it"
    for text in filter(None, texts):
        return f"no report; the log stops at: {without_private_parts(_PREFIX.sub('', text.splitlines()[-1]))}"
    return "no report, and no log says why"
