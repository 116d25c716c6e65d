"""Lists to jump by, and the figures shown beside the text."""

from collections.abc import Iterator

from msgspec import Struct

from tuiapp.core.base.text import compact, plural
from tuiapp.core.model.component import Component
from tuiapp.core.model.phase import Phase
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.ide.navigation import callers_of, place_of


class Symbol(Struct, frozen=True):
    name: str
    detail: str
    line: int
    end_line: int
    children: tuple["Symbol", ...] = ()


class Hint(Struct, frozen=True):
    """A few words for the end of a line."""

    line: int
    text: str


def phase_symbols(snapshot: Snapshot, path: str) -> list[Symbol]:
    component = snapshot.components.get(path)
    return [_symbol(each) for each in component.real_phases] if component else []


def flattened(symbols: list[Symbol] | tuple[Symbol, ...]) -> Iterator[Symbol]:
    for each in symbols:
        yield each
        yield from flattened(each.children)


def matching_components(snapshot: Snapshot, query: str) -> list[Component]:
    """Those whose name holds the query's characters, in order."""

    def matches(name: str) -> bool:
        rest = iter(name.lower())
        return all(each in rest for each in query.lower() if each != " ")

    return [each for each in snapshot.components.values() if each.host_name.strip() and matches(each.host_name)]


def hints(snapshot: Snapshot, path: str) -> list[Hint]:
    """A component's callers, and the tokens of each of its phases."""
    if not (component := snapshot.components.get(path)) or not component.is_markdown:
        return []
    callers = callers_of(snapshot, component)
    own = Hint(place_of(component).span.line, plural(len(callers), "caller") if callers else "no callers")
    return [own, *(Hint(each.line, each.detail) for each in flattened(phase_symbols(snapshot, path)))]


def _symbol(phase: Phase) -> Symbol:
    name = f"{phase.number} {phase.caption}".strip() or phase.id
    children = tuple(map(_symbol, phase.children))
    return Symbol(name, f"{compact(phase.tokens)} tokens", phase.line, max(phase.line, phase.end_line), children)
