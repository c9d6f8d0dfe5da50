"""The words by which two paths say that their files are of different runs, whatever those hold."""

import functools
import re

_YEAR, _MONTH, _DAY = r"20[0-3]\d", r"(?:0[1-9]|1[0-2])", r"(?:0[1-9]|[12]\d|3[01])"
_CLOCK = r"[-_t ]?\d\d[-_:.]?\d\d(?:[-_:.]?\d\d)?"
_DATE = rf"(?<!\d)(?:{_YEAR}[-_./]?{_MONTH}[-_./]?{_DAY}(?:{_CLOCK})?|\d\d[-_.]\d\d[-_.]{_YEAR})"
_BACKUP = r"(?<![a-z])(?:backups?|bak|copy|snapshots?|archived?|archives|exports?)"
_COPIED_ON = re.compile(rf"{_BACKUP}[-_./ ]*{_DATE}|{_DATE}[-_. ]*{_BACKUP}")
_KINDS = [
    re.compile(pattern)
    for pattern in (
        _DATE,
        r"(?<![a-z])(run|rep|repeat|seed|trial|night|nightly)[-_= ]?0*(\d+)",
        r"([a-z]{3,})[-_v\d.]*[-_]([\d.]+b)(?![a-z])",  # a model and its size
        r"(?<![a-z\d])(?:(?:rtx|gtx|rx)[-_ ]?|[ah](?=\d00(?!\d))|mi)(\d{3,4})(?!\d)",  # a GPU
    )
]


@functools.lru_cache(4096)
def _marks(path: str) -> list[set[str]]:
    words = _COPIED_ON.sub("/", path.lower())
    return [{re.sub(r"[-_./: ]|(?<=\d)t", "", _text(found)) for found in kind.finditer(words)} for kind in _KINDS]


def _text(found: re.Match[str]) -> str:
    return "".join(found.groups()) or found[0]


def name_other_runs(one: str, other: str) -> bool:
    """Each has a mark of one kind that the other lacks. A copy's path only adds marks or drops them."""
    return any(own - others and others - own for own, others in zip(_marks(one), _marks(other), strict=True))
