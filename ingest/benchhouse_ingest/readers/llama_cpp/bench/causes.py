"""The lines of a log that say why llama.cpp died."""

import re
from collections.abc import Iterable

from benchhouse_ingest.parsing.privacy import without_private_parts
from benchhouse_ingest.readers.llama_cpp.bench.values import without_addresses

# The benchmark's own last words.
GAVE_UP = re.compile(r"^(?:main|llama_bench): error: (failed to (?:load model|create context with model|run \w+).*)")
# From the most telling to the least, each with whether the program cannot go on after it.
_SIGNS = [
    (re.compile(pattern), is_fatal)
    for pattern, is_fatal in (
        (r"^\S+: .*?((?:\w+ failed: )?out of memory|ErrorOutOf\w+Memory)", False),
        (r"^\s*what\(\):\s+(.+)", True),
        (r"^(?:\S+: )?((?:CUDA|ROCm|MUSA) error: .+)", True),
        (r"aborting with error ?: (HSA_STATUS_\w+)", True),
        (r"^(Memory access fault by GPU|HW Exception by GPU)", True),
        (r"^\s*\S*(?:ggml|llama)\S*\.(?:c|cpp|cu|cuh|h|m):\d+: (?!\d|warning|note|error)(.+)", True),
        (r"^(GGML_ASSERT: .+|terminate called .+)", True),
        (r"^\S+: (error loading model.+|Failed to allocate a buffer|failed to decode .*batch.*)", False),
        (GAVE_UP.pattern, True),
        (r"(?:^|\d )(Segmentation fault|Bus error|Illegal instruction|Aborted|Killed)(?:$|:| +\(core|  )", True),
        (r"^zsh: (segmentation fault|bus error|abort|killed) ", True),
        (r"^(Failed to connect to \S+:\d+)$", False),
        (r"\b(?i:(failed \(exit(?: code)? \d+\)))", True),
    )
]
# Every sign has one of these, and searching for them is quick.
_WORDS = (
    b"ailed",
    b"rror",
    b"fault",
    b"Abort",
    b"abort",
    b"illed",
    b"llegal",
    b"GGML_ASSERT",
    b"terminate",
    b"GPU node",
)
_SOURCE_LINE = re.compile(rb"\.(?:c|cpp|cu|cuh|h|m):\d+: ")


def may_hold_cause(data: bytes) -> bool:
    return any(word in data for word in _WORDS) or _SOURCE_LINE.search(data) is not None


def sign_in(line: str) -> tuple[int, str, bool] | None:
    """Its rank, its words, and whether it is fatal."""
    if not line.lstrip().startswith(("{", '"', "|")):
        for rank, (pattern, is_fatal) in enumerate(_SIGNS):
            if found := pattern.search(line[:500].rstrip()):
                return rank, found[1], is_fatal
    return None


def cause_in(lines: Iterable[str]) -> str | None:
    best = min(filter(None, map(sign_in, lines)), key=lambda sign: sign[0], default=None)
    return in_short(best[1]) if best else None


def in_short(cause: str) -> str:
    last_line = cause.strip().rpartition("\n")[2]
    return without_private_parts(without_addresses(last_line), 200)
