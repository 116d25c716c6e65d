"""Small helpers for the rules: near misses, and users' text inside a message."""

import difflib
from collections.abc import Sequence
from functools import lru_cache

from tuiapp.core.base.text import one_line

_LONGEST_QUOTE = 100


def squashed(name: str) -> str:
    """The name without case and separators."""
    return name.lower().replace("-", "").replace("_", "").replace(" ", "")


@lru_cache(maxsize=4096)
def meant(written: str, known: tuple[str, ...]) -> str | None:
    """The known name of which `written` is another spelling or a slip of the keys."""
    plain = squashed(written[:_LONGEST_QUOTE])
    names = {squashed(name): name for name in known}
    if plain in names:
        return names[plain]
    # A name that is much longer or shorter is another name, however much they share.
    rivals = [name for name in names if abs(len(name) - len(plain)) <= 2]
    close = difflib.get_close_matches(plain, rivals, 1, 0.85)
    swapped = (name for name in rivals if sorted(name) == sorted(plain) and name[0] == plain[0])
    return names.get(close[0] if close else next(swapped, ""))


def brief(text: str) -> str:
    """A user's text, short enough for a message."""
    text = one_line(text)
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + "…"


def listed(names: Sequence[str], word: str = "and", most: int = 6) -> str:
    """Such as `a, b and c`, or `a, b and 7 more`."""
    shown = [*names[: most - 1], f"{len(names) - most + 1} more"] if len(names) > most else list(names)
    return f"{', '.join(shown[:-1])} {word} {shown[-1]}" if len(shown) > 1 else "".join(shown)
