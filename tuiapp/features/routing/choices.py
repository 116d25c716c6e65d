"""What the model may choose, as the model sees it."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from msgspec import Struct

from tuiapp.core.analysis.context.cost import is_counted
from tuiapp.core.analysis.context.listing import build_listing, listed_text
from tuiapp.core.analysis.skills.description import split_description
from tuiapp.core.model.component import Component
from tuiapp.core.model.scope import Scope
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.features.routing.words import terms_of

_PHRASE_END = re.compile(r'[,;:"“”()—，。；：、（）「」]|\. ')


class Profile(Struct, frozen=True):
    """The terms of a name and description."""

    counts: dict[str, int]
    length: int
    named: frozenset[str]
    phrases: tuple[frozenset[str], ...]
    """The name, and each stretch of the description between punctuation marks."""
    excluded: frozenset[str]
    """The terms that only a "Not for…" clause has."""


class Choice(Struct, frozen=True, eq=False):
    component: Component
    scope: Scope
    description: str
    """As listed, so without the end that the host cuts off."""
    profile: Profile
    label: str
    """Its name, or more where another has the same."""

    @property
    def path(self) -> str:
        """As reports give it."""
        if self.scope.installed:
            return Path(os.path.normpath(self.scope.root / self.component.path)).as_posix()
        return self.scope.shown(self.component.path)

    @property
    def line(self) -> int:
        return self.component.frontmatter.get("description").line


def choices_of(snapshots: Sequence[Snapshot]) -> list[Choice]:
    """All that loads, user-only or not. Siblings outside PATH count, since they compete for the same requests."""
    found = list(_described(snapshots[0]))
    for snapshot in snapshots[1:]:
        own = {mark for component, scope, _text in found for mark in _identity(component, scope)}
        found += (each for each in _described(snapshot) if own.isdisjoint(_identity(*each[:2])))
    namesakes = Counter(component.name for component, _scope, _text in found)

    def label(component: Component, scope: Scope) -> str:
        if scope is not snapshots[0].scope:
            return f"{component.host_name} (installed)"
        return component.name if namesakes[component.name] == 1 else component.host_name

    return [
        Choice(component, scope, text, _profile(component.name, component.host_name, text), label(component, scope))
        for component, scope, text in found
    ]


def _described(snapshot: Snapshot) -> Iterator[tuple[Component, Scope, str]]:
    loaded = [each for each in snapshot.components.values() if each.is_markdown and is_counted(snapshot, each)]
    lines = {entry.component.id: entry.text for entry in build_listing(loaded, snapshot.settings).entries}
    for each in loaded:
        if each.id in lines:
            yield each, snapshot.scope, lines[each.id].removeprefix(f"- {each.host_name}").lstrip(": ")
        elif each.override not in ("off", "user-invocable-only"):
            yield each, snapshot.scope, each.description if each.kind == "agent" else listed_text(each)


def _identity(component: Component, scope: Scope) -> tuple[object, ...]:
    """An installed skill is often a link to the one being written, or an earlier copy of it."""
    return os.path.realpath(scope.root / component.path), (component.kind, component.host_name)


@lru_cache(maxsize=10_000)
def _profile(name: str, host_name: str, description: str) -> Profile:
    offered, excluded = split_description(description)
    named = terms_of(name)
    phrases = [named, *filter(None, map(terms_of, _PHRASE_END.split(offered)))]
    counts = Counter(term for phrase in phrases for term in phrase)
    counts.update(term for term in terms_of(host_name) if term not in named)
    return Profile(
        counts,
        counts.total(),
        frozenset(named),
        tuple(frozenset(phrase) for phrase in phrases if phrase),
        frozenset(terms_of(excluded)).difference(counts),
    )
