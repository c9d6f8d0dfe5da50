"""Keeps home folders and secrets out of the text that readers store."""

import re

_LOCAL_PATH = re.compile(r"[/~.\\]|[A-Za-z]:[/\\]")
_IN_HUB_CACHE = re.compile(r"(?:models|datasets)--([^/\\]+?)--([^/\\]+)")
_PATH_IN_TEXT = re.compile(r"""(?<![\w/:.])(?:~|[A-Za-z]:)?(?:[/\\][^\s/\\'"():,]+){2,}[/\\]?""")
_SECRET = re.compile(
    r"\b(?:hf_|sk-|ghp_)[\w-]{8,}|(?<=://)[^/\s@]+(?=@)|(?<=Bearer )\S+"
    r"|(?i:(?<=token=)|(?<=key=)|(?<=password=))[^\s&]+"
)


def base_name(path: str) -> str:
    return re.split(r"[/\\]", path.rstrip("/\\"))[-1]


def hub_id_or_base_name(name: str) -> str:
    """`org/name` stays whole. Of a path on someone's disk, only the last part is kept."""
    if cached := "--" in name and _IN_HUB_CACHE.search(name):
        return f"{cached[1]}/{cached[2]}"
    is_path = _LOCAL_PATH.match(name) or name.count("/") > 1 or "\\" in name
    return base_name(name) if is_path else name


def without_private_parts(message: str, length: int = 300) -> str:
    """An error message, with paths cut to their last part and secrets hidden."""
    message = _SECRET.sub("***", message[: 4 * length])
    return _PATH_IN_TEXT.sub(lambda path: f".../{base_name(path[0])}", message)[:length]
