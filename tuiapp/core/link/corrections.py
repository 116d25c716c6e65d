"""The author's word on which uses of a name are calls. It is laid over what the reader decided."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from tuiapp.core.base.correction import Correction, StoredCorrection
from tuiapp.core.base.errors import Unreadable
from tuiapp.core.base.text import one_line
from tuiapp.core.files.reader import Reader
from tuiapp.core.files.tree import FileTree
from tuiapp.core.link.names.index import NameIndex
from tuiapp.core.link.names.meaning import meant_by
from tuiapp.core.link.paths import PathResolver
from tuiapp.core.model.calls import Call, Reference, Route
from tuiapp.core.model.component import Component
from tuiapp.core.model.scope import Scope
from tuiapp.core.model.snapshot import grouped
from tuiapp.core.model.span import Span, on_line

CORRECTED = "correction"
"""The rule of an edge that the author decided."""
DECLARED: tuple[Route, ...] = ("preload", "fork")
"""The host itself makes these calls, from frontmatter, so they cannot be corrected."""

_MARKER = re.compile(r"^(?:[>#*+-]+ |\d+[.)] )+")
_AROUND = 40
_TELLING = 15
"""With this many characters besides the name, a text still identifies a line that has grown."""


def wording(line: str, name: str) -> str:
    """The words around the name, which identify the line wherever it moves. Indents and list numbers are left out."""
    text = _MARKER.sub("", one_line(line))
    found = _pattern(name).search(text)
    start, end = found.span() if found else (0, 0)
    before, after = text[:start], text[end:]
    if len(before) > _AROUND:
        before = before[-_AROUND:].split(" ", 1)[-1]
    if len(after) > _AROUND:
        after = after[:_AROUND].rsplit(" ", 1)[0]
    return before + text[start:end] + after


def places(correction: Correction, lines: Sequence[str]) -> list[Span]:
    """Where the name stands in the lines that a correction is about. Without a text, that is every line."""
    name, text, pattern = correction.name, one_line(correction.text), _pattern(correction.name)
    found = [on_line(number, *hit.span()) for number, line in enumerate(lines, 1) if (hit := pattern.search(line))]
    exact = [each for each in found if not text or wording(lines[each.line - 1], name) == text]
    if exact or len(text) < len(name) + _TELLING:
        return exact
    grown = [each for each in found if text in one_line(lines[each.line - 1])]
    return grown if len(grown) == 1 else []


def lines_of(scope: Scope, path: str) -> list[str]:
    try:
        return Reader(scope).lines(path)
    except Unreadable:
        return []


def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z0-9_]){re.escape(name)}(?![a-z0-9_]|-[a-z0-9])", re.IGNORECASE)


class Corrector:
    def __init__(self, corrections: Sequence[StoredCorrection], tree: FileTree, names: NameIndex) -> None:
        self._by_path = grouped(corrections, lambda each: each.path)
        self._tree = tree
        self._names = names

    def paths_of(self, caller: Component) -> list[str]:
        """Those of its files that have corrections."""
        return [path for path, _ in caller.documents() if path in self._by_path] if self._by_path else []

    def corrected(self, caller: Component, calls: tuple[Call, ...]) -> tuple[Call, ...]:
        """Where two corrections disagree, the later holds."""
        paths = self.paths_of(caller)
        for path in paths:
            lines = lines_of(self._tree.scope, path)
            for correction in self._by_path[path]:
                for span in places(correction.entry, lines):
                    calls = self._with(replace(correction.entry, path=path), span, caller, calls)
        return _in_order(caller, calls) if paths else calls

    def _with(self, correction: Correction, span: Span, caller: Component, calls: tuple[Call, ...]) -> tuple[Call, ...]:
        def is_meant(call: Call) -> bool:
            is_here = (call.source, call.line) == (correction.path, span.line) and call.route not in DECLARED
            return is_here and call.name.casefold() == correction.name.casefold()

        meant = [each for each in calls if is_meant(each)]
        if correction.call and not meant and (made := self._new_call(correction, span, caller)):
            meant = [made]
        decided = (
            replace(
                each, relation="invokes" if correction.call else "mentions", rule=CORRECTED, possible=False, reasons=()
            )
            for each in meant
            if correction.call or (each.target and each.route != "prompt-file")  # only a component can be mentioned
        )
        return (*(each for each in calls if not is_meant(each)), *decided)

    def _new_call(self, correction: Correction, span: Span, caller: Component) -> Call | None:
        """The reader keeps only one mention of each component, and passes over plain words."""
        name = correction.name
        route: Route = "prose"
        if name.endswith(".md"):
            paths = PathResolver(self._tree, self._names.plugins[caller.plugin], correction.path, caller.folder)
            known = (each for each in paths.candidates(name) if each in self._names.by_path or each in caller.files)
            target = next(known, None)
            route = "read" if target in self._names.by_path else "prompt-file"
        else:
            entry = meant_by(Reference(name, 0, "code", labelled=True), caller, self._names)
            target = entry.id if entry else None
        if target in (None, caller.id, correction.path):
            return None
        return Call(
            caller=caller.id,
            source=correction.path,
            span=span,
            target=target,
            name=name,
            relation="invokes",
            rule=CORRECTED,
            route=route,
        )


def _in_order(caller: Component, calls: Sequence[Call]) -> tuple[Call, ...]:
    """As the reader gives them: each call once a line, and then the mentions of what is not called."""
    ordered = sorted(calls, key=lambda each: (each.source != caller.path, each.source, each.line))
    made = {(each.source, each.line, each.target or each.name): each for each in ordered if each.relation == "invokes"}
    called = {each.target for each in made.values()}
    return (*made.values(), *(each for each in ordered if each.relation != "invokes" and each.target not in called))
