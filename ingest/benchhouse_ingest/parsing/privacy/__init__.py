"""Every pattern for what is private. This file has what readers use; text that is shared gets the other three too."""

import re

from benchhouse_ingest.parsing.privacy.paths import base_name, hub_id_or_base_name

__all__ = ["base_name", "hub_id_or_base_name", "without_private_parts"]

# Settings are stored through these two. A change would part a setup's new runs from those that the lake holds.
_STORED_PATH = re.compile(r"""(?<![\w/:.])(?:~|[A-Za-z]:)?(?:[/\\][^\s/\\'"():,]+){2,}[/\\]?""")
_STORED_SECRET = re.compile(
    r"\b(?:hf_|sk-|ghp_)[\w-]{8,}|(?<=://)[^/\s@]+(?=@)|(?<=Bearer )\S+"
    r"|(?i:(?<=token=)|(?<=key=)|(?<=password=))[^\s&]+"
)


def without_private_parts(message: str, length: int = 300) -> str:
    """Text as the lake stores it, with paths cut to their last part and the plainest secrets hidden."""
    message = _STORED_SECRET.sub("***", message[: 4 * length])
    return _STORED_PATH.sub(lambda path: f".../{base_name(path[0])}", message)[:length]
