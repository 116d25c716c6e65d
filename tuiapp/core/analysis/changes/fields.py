"""The fields that differ between two versions of a component: its frontmatter, or a hook's or server's declaration."""

from msgspec import Struct

from tuiapp.core.model.component import Component
from tuiapp.core.model.data import Frontmatter

_LISTS = {"tools": False, "disallowedTools": False, "skills": False, "allowed-tools": True, "disallowed-tools": True}
"""Fields that hold a set of names, and whether spaces separate those as commas do."""


class FieldChange(Struct, frozen=True):
    key: str
    old: object
    new: object
    """Plain data, or None where the field is absent."""
    line: int
    added: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    """The entries that came and went, if it is a set of names both before and after."""


def changed_fields(was: Component, now: Component) -> tuple[FieldChange, ...]:
    """Frontmatter that cannot be read is a finding, and is not taken for the removal of every field."""
    before, after = was.frontmatter, now.frontmatter
    if not {before.state, after.state} <= {"ok", "absent"}:
        return ()
    changes = (_change(key, before, after, now.line) for key in {**after.fields, **before.fields})
    return tuple(each for each in changes if each)


def _change(key: str, before: Frontmatter, after: Frontmatter, first_line: int) -> FieldChange | None:
    old, new = before.get(key).plain(), after.get(key).plain()
    if old == new:
        return None
    line = first_line if new is None else after.get(key).line
    if key not in _LISTS or old is None or new is None:
        return FieldChange(key, old, new, line)
    had, has = (each.entries(key, spaces=_LISTS[key]) for each in (before, after))
    added, removed = tuple(each for each in has if each not in had), tuple(each for each in had if each not in has)
    return FieldChange(key, old, new, line, added, removed) if added or removed else None
