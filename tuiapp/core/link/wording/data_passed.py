"""A guess at the data that a call passes, from the identifiers around it."""

import re
from functools import lru_cache

_TELLING = re.compile("data|results|output|response|payload", re.IGNORECASE)
_ENCLOSED_OR_WORD = re.compile(r"`(?P<code>[^`\n]{1,200})`|\{(?P<braced>[^{}]{1,400})\}|\w+")
_WORD = re.compile(r"\w+")
_HYPHENATED = re.compile(r"\b\w++(?:-\w++)+")
"""The name of a component, such as `data-loader`, is not data."""
_MOST = 3


@lru_cache(maxsize=64)
def data_passed(text: str) -> tuple[str, ...]:
    """A plain word counts only in backticks or braces; a name with `_` counts anywhere."""
    found: dict[str, None] = {}
    for match in _ENCLOSED_OR_WORD.finditer(text) if _TELLING.search(text) else ():
        enclosed = match["code"] or match["braced"]
        if enclosed or "_" in match[0]:
            words = _WORD.findall(_HYPHENATED.sub("", match[0]))
            found.update(dict.fromkeys(filter(_TELLING.search, words)))
            if len(found) >= _MOST:
                break
    return tuple(found)[:_MOST]
