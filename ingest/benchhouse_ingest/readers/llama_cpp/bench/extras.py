"""The settings among the keys that someone's script wrote beside or around a test's record."""

import functools
import re
from collections.abc import Iterator
from typing import Any

from benchhouse_ingest.parsing.privacy import base_name
from benchhouse_ingest.parsing.privacy.names import kind_of_key
from benchhouse_ingest.parsing.privacy.secrets import is_secret_key, without_secrets
from benchhouse_ingest.readers.llama_cpp.bench import command
from benchhouse_ingest.readers.llama_cpp.bench.values import build_name, model_name, plain

PHASE = re.compile(r"(?i)(?P<prefill>pp|prefill|prompt)|(?P<decode>tg|decode|gen|generation)")
TEST = re.compile(r"(?i)(?:pp ?(?P<n_prompt>\d+))?\+?(?:tg ?(?P<n_gen>\d+))?(?: ?@ ?d(?P<n_depth>\d+))?")
LENGTH = re.compile(r"value|tokens|n_tokens|length|size")


def _words(*words: str) -> re.Pattern[str]:
    return re.compile(rf"(?:^|[._])(?:{'|'.join(words)})(?:[._]|$)")


# Whatever they hold, these say when, where or how it went, or are someone's text.
_NO_SETTING = _words(
    "time|timestamp|date|datetime|started|ended|finished|created|at|uuid|pid|(?:run|job|test|session)_id|^id$",
    "status|ok|success|failed|errors?|exception|traceback|returncode|(?:return|exit)_(?:code|status)|rc",
    "notes?|remarks?|comments?|description|message|text|^prompt$|output|stdout|stderr|log|email|author|ip|serial",
    "key|secret|password|credentials?|auth|cookie|token$",
)
_MEASURED = _words(
    "(?:[kmg]i?b|bytes|w|watts|wh|j|joules|c|celsius|[mun]?s|secs?|seconds|pct|percent|[mg]hz|rpm|ts|tps)$",
    "avg|mean|median|std|stdev|stddev|peak|delta|used|free|available|duration|elapsed|latency|speed|throughput",
    r"temp|temperature|power|energy|util\w*|usage|rss|vram|mem|memory|load$|uptime|ppl|perplexity|accuracy|score",
    "per|samples|metrics|stats|results?|sensors|summary",
)
_LIMIT = _words("limit|cap|target|budget|tdp|lock|locked")
_ENVIRONMENT = _words("env|environ|environment|env_vars")
_PATH = re.compile(r"^[/~.]|\\|/.*/|\.[a-z]{2,5}$|@")
_KEY = re.compile(r"[\w .+/-]{1,80}")
_LONGEST_TEXT, _MOST_WORDS = 64, 6


def flattened(fields: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Lists are left out, but for a command: they hold samples, or all the values of a sweep."""
    for name, value in fields.items():
        if isinstance(value, dict):
            yield from flattened(value, f"{prefix}{name}.")
        elif isinstance(value, list):
            if all(isinstance(part, str) for part in value) and any(part.startswith("-") for part in value):
                yield prefix + name, " ".join(value)
        elif value is not None:
            yield prefix + name, value


def is_command(value: Any) -> bool:
    return isinstance(value, str) and bool(re.match(r"--?[a-z]", value) or command.PROGRAM.search(value))


def extra_settings(extras: dict[str, Any], record: dict[str, Any]) -> dict[str, Any]:
    """What repeats the record is left out: it would part the tests of one sweep."""
    settings: dict[str, Any] = {}
    for name, value in flattened(extras):
        last = name.rpartition(".")[2]
        if not _may_be_setting(name, isinstance(value, str) and not _is_number(value)) or last in record:
            continue
        if value == "":  # as good as `false`, which must not pass for a key that an older script lacks
            settings[name] = None if last in command.SHORT_NAMES else "none"
        elif is_command(value) and last not in command.SHORT_NAMES:
            settings |= command.command_settings(value)
        elif isinstance(value, str) and re.search(r"llama-bench(?:\.exe)?$", value):
            settings["program"] = build_name(value)
        elif _is_plain(value) and not _repeats(last, value, record):
            settings[name] = plain(value)
    return settings


def _is_number(text: str) -> bool:
    return re.fullmatch(r"(?i)-?[\d.,]+(?: ?± ?[\d.]+)? ?(?:[KMG]i?B|°?C|W|m?s|%|t/s)?|n/?a|nan|-?", text) is not None


@functools.lru_cache(4096)
def _may_be_setting(name: str, is_text: bool) -> bool:
    holder, _, last = name.rpartition(".")
    words = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|[ /-]", "_", name).lower()
    if not _KEY.fullmatch(name) or is_secret_key(last) or kind_of_key(last) or _NO_SETTING.search(words):
        return False
    if _ENVIRONMENT.search(holder.lower()) and last.isupper():
        return command.VARIABLE.fullmatch(last) is not None
    return is_text or not _MEASURED.search(words) or _LIMIT.search(words) is not None


def _is_plain(value: Any) -> bool:
    """No free text, path or secret, and no number with the many decimals of a measurement."""
    if isinstance(value, float):
        return round(value, 3) == value
    text = str(value)
    is_short = len(text) <= _LONGEST_TEXT and text.count(" ") < _MOST_WORDS and "\n" not in text
    return is_short and not _PATH.search(text) and without_secrets(text) == text


def _repeats(name: str, value: Any, record: dict[str, Any]) -> bool:
    value = plain(value)
    if isinstance(value, int) and str(value) != record.get("build_commit"):
        is_length = LENGTH.fullmatch(name) and value in (record.get("n_prompt"), record.get("n_gen"))
        return bool(is_length) or (name == "build" and value == record.get("build_number"))
    value, path = str(value), str(record.get("model_filename", ""))
    names = (base_name(path), model_name(path), record.get("gpu_info"), record.get("cpu_info"))
    builds = (record.get("build_commit"), f"b{record.get('build_number')}")
    return value in names or value in builds or bool(PHASE.fullmatch(value) or TEST.fullmatch(value))
