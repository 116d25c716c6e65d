"""A changed field, in words."""

import json
from collections.abc import Iterator

from tuiapp.core.analysis.changes.fields import FieldChange
from tuiapp.core.base.text import one_line

_SHORT_VALUE, _LONGEST_VALUE = 40, 300


def field_text(change: FieldChange, brief: bool) -> str:
    """Such as `tools +Bash -Edit` or `model haiku → opus`. A `brief` one leaves out long values."""
    key, old, new = change.key, change.old, change.new
    if change.added or change.removed:
        return " ".join([key, *(f"+{each}" for each in change.added), *(f"-{each}" for each in change.removed)])
    if isinstance(old or {}, dict) and isinstance(new or {}, dict) and (old or new):
        return " ".join([key, *_changed_keys(*(each if isinstance(each, dict) else {} for each in (old, new)))])
    was, now = _without_shared_words(_plain_text(old), _plain_text(new))
    if brief and max(len(was), len(now)) > _SHORT_VALUE:
        return f"{key} {'added' if old is None else 'removed' if new is None else 'rewritten'}"
    if old is None:
        return f"{key} set to {value_text(now)}"
    if new is None:
        return f"{key} removed (was {value_text(was)})"
    return f"{key} {value_text(was)} → {value_text(now)}" if was != now else f"{key} reformatted"


def _changed_keys(old: dict[str, object], new: dict[str, object]) -> Iterator[str]:
    """Only keys are worded, since the values of `env` and `headers` may be secrets."""
    for key in {**new, **old}:
        if key not in old or key not in new:
            yield f"+{key}" if key in new else f"-{key}"
        elif old[key] != new[key]:
            yield f"{key} changed"


def _without_shared_words(old: str, new: str) -> tuple[str, str]:
    """Of long texts, the stretch that differs, with a word either side."""
    if max(len(old), len(new)) <= _SHORT_VALUE:
        return old, new
    first, second = old.split(), new.split()
    head = _shared(first, second)
    tail = _shared(first[head:][::-1], second[head:][::-1])
    head, tail = max(0, head - 1), max(0, tail - 1)
    was, now = ("…" * bool(head) + " ".join(w[head : len(w) - tail]) + "…" * bool(tail) for w in (first, second))
    return was, now


def _shared(first: list[str], second: list[str]) -> int:
    """How many words both start with."""
    differing = (index for index, (one, other) in enumerate(zip(first, second, strict=False)) if one != other)
    return next(differing, min(len(first), len(second)))


def _plain_text(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_plain_text, value))}]"
    return "" if value is None else one_line(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))


def value_text(text: str) -> str:
    text = one_line(text)
    cut = text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"
    return f"“{cut}”" if not cut or (" " in cut and cut[0] != "[") else cut
