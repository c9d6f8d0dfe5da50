"""Tokens, keys and passwords. No pattern finds them all, which is why an error's text is shared only on request."""

import re

_PREFIX = r"hf_|gh[opsur]_|github_pat_|glpat-|nvapi-|sk-|xox[a-z]-|AKIA|ASIA|AIza"
_KEY = r"(?:api[_-]?key|password|passwd|secret(?:_access_key|_key)?|(?:hf|hub|auth|access|write)_token)"
# Names and settings pass through this one, so it takes only what is surely a secret.
_SURE = re.compile(
    r"\b(?:hf_|gh[opsur]_)[A-Za-z0-9]{16,}|\b(?:github_pat_|glpat-|nvapi-|sk-|xox[a-z]-|AIza)[\w-]{20,}"
    r"|\bA[KS]IA[A-Z0-9]{16}\b|(?<=://)[^/\s@]+(?=@)|(?<=Bearer )[\w.~+/=-]+"
    rf"|(?i:(?P<kept>(?:{_KEY}|\btoken)=)[^\s&,;]+)"
)
# A pattern for Arrow: text without any of this has nothing that `without_secrets` or `is_secret_key` would find.
MAY_HOLD_SECRET = rf"{_PREFIX}|=|://|bearer|key|passw|secret|token"

_TELLING_WORD = r"(?:key|token|secret|pass(?:word|wd|phrase)?|pwd|credential|signature|sig|auth|cookie|session)"
_VALUE = r"""(?:b?\\?'[^']*'?|b?\\?"[^"]*"?|[^\s&]+)"""
# In an error, a word too many may go.
_LIKELY = [
    re.compile(pattern)
    for pattern in (
        r"(?s)(?P<kept>-----BEGIN [A-Z ]+-----).*",
        r"""(?i)(?P<kept>(?:authorization|cookie)\\?['"]?\s*[:=]\s*)(?:'[^']*'?|"[^"]*"?|.+)""",
        r"(?i)(?P<kept>\b(?:bearer|basic)\s+)\S+",
        r"(?P<kept>://)[^/\s:]*:\S+(?=@)",
        r"""(?P<kept>[?&][\w.-]+=)[^\s&'"]+""",
        rf"""(?i)(?P<kept>{_TELLING_WORD}(?:s|_id)?\\?['"]?\s*[:=]\s*){_VALUE}""",
        rf"""(?i)(?P<kept>(?<![\w-])(?:--[\w-]*{_TELLING_WORD}|-[pu])['"]?,?\s+){_VALUE}""",
        rf"""(?i)(?P<kept>{_TELLING_WORD}(?: is| was| provided)?:? )(?=['"]|\S*\d){_VALUE}""",
        rf"(?P<kept>)\b(?:{_PREFIX}|eyJ)[\w.-]{{8,}}",
        r"(?P<kept>)(?<![A-Za-z0-9+])(?=[A-Za-z+]*\d)(?=[\d+]*[A-Za-z])[A-Za-z0-9+]{16,}",
    )
]


def _masked(secret: re.Match[str]) -> str:
    return f"{secret['kept'] or ''}***"


def is_secret_key(key: str) -> bool:
    return re.fullmatch(rf"(?i)token|.*{_KEY}", key) is not None


def without_secrets(text: str) -> str:
    return _SURE.sub(_masked, text)


def without_likely_secrets(error: str) -> str:
    for pattern in [*_LIKELY, _SURE]:
        error = pattern.sub(_masked, error)
    return error
