"""Takes absolute paths, user names, host names and secrets out of the text that leaves the warehouse."""

import getpass
import json
import os
import re
import socket
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from benchhouse_ingest.parsing.privacy import base_name

_SLASH = r"[/\\]+"
_PART = r"""[^\s/\\'"`()<>\[\]{},;:|]+"""
# One backslash with no drive starts an escape, not a path.
_ROOT = r"(?!\\[^\\])(?:file:/*|~(?:[A-Za-z][\w.-]*)?|[A-Za-z]:)?"
_HOMES = r"(?:home\d*|Users)"
# The folder after `Users` may be a full name, with spaces.
_SPACED = rf"(?:(?<=Users[/\\]){_PART}(?: {_PART}){{1,2}}(?=[/\\]))"
_PATH = re.compile(
    # In quotes, or as a whole value, a path may hold spaces anywhere.
    rf"""(?<=['"`]){_ROOT}{_SLASH}[\w.][^'"`\n]*(?=['"`])|\A{_ROOT}{_SLASH}[\w.](?:(?! [~/])[^'"`\n:,;])*\Z"""
    rf"""|(?:(?<![^\s'"`=(\[{{<,;:|@])|(?<=-[ILo])|(?<=\s>))(?!(?<=:)//){_ROOT}(?:{_SLASH}(?=[\w.$@~-])(?:{_SPACED}|{_PART}))+[/\\]?"""
)
_HOME = re.compile(rf"(?:^|[/\\]){_HOMES}{_SLASH}({_SPACED}|{_PART})|(?<![\w.])~([A-Za-z][\w.-]*)/")
_HOST = r"[A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?"
_OCTETS = r"(?:\.\d{1,3})"
# What follows an @ may be a model's precision or revision too, so a bare word must sound like a machine.
_MACHINE = r"(?i:[\w-]*(?:node|host|server|login|laptop|desktop|workstation|box|dgx|gpu)[\w-]*)"
_HOSTS = re.compile(
    rf"(?<![\w.+-])(?:(?:https?|wss?|tcp|grpcs?|ssh|s?ftp|nfs|smb|redis|ray|postgres\w*|mysql)://(?:[^/\s@]*@)?"
    rf"(?P<in_url>{_HOST}|\[[\da-fA-F:]+\])"
    rf"|(?P<user>[A-Za-z_][\w.-]*)@(?P<at>{_HOST}(?=:[\s/~])|{_HOST}\.[a-z]{{2,}}\b|\d+{_OCTETS}{{3}}|{_MACHINE})"
    rf"|(?P<with_port>[A-Za-z][\w-]*(?:\d|\.(?:com|org|net|edu|io))|[A-Za-z]\w*-[\w-]+|\d+{_OCTETS}{{3}}):\d{{4,5}}\b"
    rf"|(?P<inside>{_HOST}\.(?:local|localdomain|internal|lan|corp|cluster|intranet))(?![\w.-]*\w)"
    rf"|(?P<full>{_HOST}\.[\w-]+\.(?:com|org|net|edu|gov|ac\.[a-z]{{2}}))(?![\w.-]*\w)"
    rf"|(?P<address>192\.168{_OCTETS}{{2}}|172\.(?:1[6-9]|2\d|3[01]){_OCTETS}{{2}}))"
)
# Any four numbers may be a version too, so they count only in a sentence.
_ADDRESS = re.compile(rf"(?i)\b(?:to|from|at|on|address|addr|ip|peer)\W{{1,4}}(\d+{_OCTETS}{{3}})(?![\w.]*\w)")
_KEYS = {
    "host": re.compile(r"(?i)(?:\w+[_.-])?(?:host|host_?name|node|node_?name|master_addr)"),
    "user": re.compile(r"(?i)(?:\w+[_.-])?(?:user|user_?name|login|logname)"),
}
_STATED = re.compile(
    rf"(?i)\b(?P<key>host|host_?name|node|node_?name|master_addr|user|user_?name)"
    rf"(?:\s*=\s*['\"]?|['\"]?\s*:\s*['\"]|\s+['\"]|\s*:\s*(?=[\w.-]+\s*(?:$|[\n,;)]))|:?\s+(?=[a-z][\w.-]*\d))(?P<name>{_HOST})"
)
_SECRET_KEY = r"(?:api[_-]?key|password|passwd|secret(?:_access_key|_key)?|(?:hf|auth|access|write)_token)"
_SECRET = re.compile(
    r"\b(?:hf_|ghp_)[A-Za-z0-9]{16,}|\bsk-[\w-]{20,}|\bAKIA[A-Z0-9]{16}\b|(?<=://)[^/\s@]+(?=@)|(?<=Bearer )[\w.~+/=-]+"
    rf"|(?i:(?P<key>(?:{_SECRET_KEY}|\btoken)=)[^\s&,;]+)"
)
_PUBLIC_HOST = re.compile(
    r"(?:.*\.)?(?:huggingface\.co|hf\.co|github\.com|pytorch\.org|nvidia\.com|python\.org|mlcommons\.org|arxiv\.org)"
)
# These name nobody, and are words or devices that results speak of.
_COMMON = re.compile(
    r"root|users?|admin|ubuntu|runner|guest|shared|public|default|unknown|none|null|true|false|localhost|host|node"
    r"|server|tests?|dev|app|data|main|models?|results?|runs?|bench|benchmarks?|cpu|gpu|cuda|docker|linux|debian"
    r"|single|multi|local|remote|head|worker|master|device|auto|(?:rtx|gtx|mi|g[bh]|[abhlptv])-?\d+[a-z]?|[\d.]{1,6}|.{1,2}"
)
_WORD_START = re.compile(r"(?<![^\W_])\S")
_NAMES_IN_A_PATTERN = 200


def _kind_of_key(key: str) -> str | None:
    return next((kind for kind, pattern in _KEYS.items() if pattern.fullmatch(key)), None)


class _Words:
    """Finds names where they stand as words, in any case. Unlike a pattern, it is as quick for many as for few."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = set(names)
        self._lengths = sorted(set(map(len, self._names)), reverse=True)

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        end = 0
        for word in _WORD_START.finditer(text):
            start = word.start()
            for stop in (start + length for length in self._lengths if start >= end):
                if (
                    stop <= len(text)
                    and text[start:stop].lower() in self._names
                    and not text[stop : stop + 1].isalnum()
                ):
                    yield start, (end := stop)
                    break


def _json(text: str) -> Any:
    if text[:1] in ("{", "[", '"'):
        with suppress(ValueError, RecursionError):
            return json.loads(text)
    return None


class Scrubber:
    """First it learns names, from where they are plain to see. Then it hides them wherever they stand."""

    # A pattern for DuckDB: text that holds none of this has nothing to learn from.
    MAY_TEACH = r"(?i)home|user|host|node|login|logname|addr|[@~]|:\d{4}|://|\.[a-z]+\.[a-z]|\.(loc|int|lan|corp|clus)|\d\.\d+\.\d+\.\d"

    def __init__(self, keep: Iterable[str] = (), models: Iterable[str] = ()) -> None:
        self._keep = {name.lower() for name in keep}
        self._kinds: dict[str, str] = {}
        self._names: _Words | None = None
        self._counts: Counter[str] = Counter()
        self._model_names = {model.lower() for model in models}
        self._models = [model.split("/") for model in self._model_names if re.fullmatch(r"\w[\w.-]*/[\w.-]+", model)]
        self._spared: set[str] = set()
        self.hidden: dict[str, str] = {}  # each name that was met, and what stands for it
        with suppress(OSError, KeyError):
            self._add("user", getpass.getuser())
        self._add("user", os.path.basename(os.path.expanduser("~")))
        self._add("host", socket.gethostname())

    def _add(self, kind: str, name: str) -> None:
        name = name.strip().lower()
        if name in self._keep or _COMMON.fullmatch(name) or _PUBLIC_HOST.fullmatch(name) or len(name) > 255:
            return
        self._kinds.setdefault(name, kind)
        self._names = None
        first, dot, _ = name.partition(".")
        if kind == "host" and dot and (re.match(r"[a-z].*[\d-]", first) or name == socket.gethostname().lower()):
            self._add(kind, first)

    def learn(self, text: str, key: str = "") -> None:
        """`key` is the name of the column or setting that holds the text."""
        if (document := _json(text)) is not None:
            return self._learn_document(document, key)
        if kind := _kind_of_key(key):
            self._add(kind, text)
        for home in _HOME.finditer(text):
            self._add("user", (home[1] or home[2]).rstrip("."))
        for found in _HOSTS.finditer(text):
            for group, name in found.groupdict().items():
                if name and not (group == "with_port" and found[0].lower() in self._model_names):
                    self._add("user" if group == "user" else "host", name)
        for address in _ADDRESS.findall(text):
            self._add("host", address)
        for stated in _STATED.finditer(text):
            self._add(_kind_of_key(stated["key"]) or "host", stated["name"])

    def _learn_document(self, value: Any, key: str) -> None:
        if isinstance(value, dict):
            for name, inner in value.items():
                self.learn(name)
                self._learn_document(inner, name)
        elif isinstance(value, list):
            for inner in value:
                self._learn_document(inner, key)
        elif isinstance(value, str):
            self.learn(value, key)

    @staticmethod
    def names_someone(column: str) -> bool:
        return _kind_of_key(column) is not None

    def _words(self) -> _Words:
        if self._names is None:
            private = _Words(self._kinds)
            # A host called falcon must not rename tiiuae/falcon-7b, which anyone can look up.
            self._spared = {
                spelling
                for organisation, name in self._models
                if any(private.spans(name)) and not any(private.spans(organisation)) and name not in self._kinds
                for spelling in (f"{organisation}/{name}", name)
            }
            self._names = _Words({*self._kinds, *self._spared})
        return self._names

    @property
    def may_change(self) -> str:
        """A pattern for Arrow: text that does not match is left as it is, which spares Python most cells."""
        if len(self._kinds) > _NAMES_IN_A_PATTERN:
            return ""
        names = (re.sub(r"[^a-z0-9]", ".", name) for name in self._kinds)
        return "(?i)" + "|".join([r"[/\\=]|hf_|ghp_|sk-|akia|bearer|key|passw|secret|token", *names])

    def scrub(self, text: str) -> str:
        if (document := _json(text)) is not None:
            scrubbed = self._scrub_document(document)
            return text if scrubbed == document else json.dumps(scrubbed, separators=(",", ":"))
        text, parts, end = self._without_paths(text), [], 0
        for start, stop in self._words().spans(text):
            parts += [text[end:start], self._stand_in(text[start:stop])]
            end = stop
        return "".join(parts) + text[end:]

    def scrub_name(self, name: str) -> str:
        """For a key or a column. Only a whole name counts: a user called max must not rename max_new_tokens."""
        return self.scrub(name) if name.lower() in self._kinds or not name.isidentifier() else name

    def _scrub_document(self, value: Any) -> Any:
        if isinstance(value, dict):
            scrubbed = {}
            for key, inner in value.items():
                name = self.scrub_name(key)
                while name in scrubbed:  # two paths may end alike
                    name += "_"
                is_secret = isinstance(inner, str) and re.fullmatch(rf"(?i)token|.*{_SECRET_KEY}", key)
                scrubbed[name] = "***" if is_secret else self._scrub_document(inner)
            return scrubbed
        if isinstance(value, list):
            return [self._scrub_document(inner) for inner in value]
        return self.scrub(value) if isinstance(value, str) else value

    @staticmethod
    def _without_paths(text: str) -> str:
        text = _SECRET.sub(lambda secret: f"{secret['key'] or ''}***", text)
        return _PATH.sub(lambda path: f".../{base_name(path[0])}", text)

    def _stand_in(self, word: str) -> str:
        """Different names stay different, so that rows that were apart are not joined."""
        name = word.lower()
        if name in self._spared:
            return word
        if name not in self.hidden:
            kind = self._kinds[name]
            self._counts[kind] += 1
            self.hidden[name] = f"<{kind}-{self._counts[kind]}>"
        return self.hidden[name]
