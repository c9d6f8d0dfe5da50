"""Names of users and hosts, where text shows them to be such."""

import re
from collections.abc import Collection, Iterator

from benchhouse_ingest.parsing.privacy.paths import home_owners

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
_PUBLIC_HOST = re.compile(
    r"(?:.*\.)?(?:huggingface\.co|hf\.co|github\.com|pytorch\.org|nvidia\.com|python\.org|mlcommons\.org|arxiv\.org)"
)
# These name nobody, and are words or devices that results speak of.
_COMMON = re.compile(
    r"root|users?|admin|ubuntu|runner|guest|shared|public|default|unknown|none|null|true|false|localhost|host|node"
    r"|server|tests?|dev|app|data|main|models?|results?|runs?|bench|benchmarks?|cpu|gpu|cuda|docker|linux|debian"
    r"|single|multi|local|remote|head|worker|master|device|auto|(?:rtx|gtx|mi|g[bh]|[abhlptv])-?\d+[a-z]?|[\d.]{1,6}|.{1,2}"
)
# A pattern for DuckDB: text that holds none of this has nothing that `names_in` would find.
MAY_HOLD_NAME = r"(?i)home|user|host|node|login|logname|addr|[@~]|:\d{4}|://|\.[a-z]+\.[a-z]|\.(loc|int|lan|corp|clus)|\d\.\d+\.\d+\.\d"


def kind_of_key(key: str) -> str | None:
    """`user` or `host`, for a column or setting that holds one."""
    return next((kind for kind, pattern in _KEYS.items() if pattern.fullmatch(key)), None)


def is_public(name: str) -> bool:
    return bool(_COMMON.fullmatch(name) or _PUBLIC_HOST.fullmatch(name))


def names_in(text: str, models: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each name after its kind. `models`, in lower case, may look like a host and its port."""
    for owner in home_owners(text):
        yield "user", owner
    for found in _HOSTS.finditer(text):
        for group, name in found.groupdict().items():
            if name and not (group == "with_port" and found[0].lower() in models):
                yield "user" if group == "user" else "host", name
    for address in _ADDRESS.findall(text):
        yield "host", address
    for stated in _STATED.finditer(text):
        yield kind_of_key(stated["key"]) or "host", stated["name"]
