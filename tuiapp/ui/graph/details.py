"""The rows under the diagram: the lines behind a node or a wire, and the figures of a chain."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from tuiapp.core.analysis.chains.estimates import difficulty, measured_tokens, plan
from tuiapp.core.analysis.chains.search import Chain, abridged
from tuiapp.core.analysis.graph.call_graph import CallGraph, Link, calling_phase
from tuiapp.core.base.errors import Unreadable
from tuiapp.core.base.limits import LINE_CHARACTERS
from tuiapp.core.base.text import compact, plural
from tuiapp.core.files.reader import Reader
from tuiapp.core.model.calls import Call
from tuiapp.report.call_reasons import call_reasons
from tuiapp.ui.graph.boxes import CYCLE, node_glyph, short_name
from tuiapp.ui.selection import Place
from tuiapp.ui.tones import Cell, Span, joined
from tuiapp.ui.widgets.row_layout import Column, Row, paragraph

CALL_COLUMNS = (Column(width=24, middle=True), Column(width=16, needs=68), Column(width=4, right=True), Column())
CHAIN_COLUMNS = (Column(middle=True), Column(width=8), Column(width=6), Column(width=6, right=True))

_MOST_NAMED = 3
_QUOTED_BEFORE, _QUOTED_AFTER = 60, 30
_MEANINGS = {
    "missing": ("Nothing has this name.", "error"),
    "external": ("Built in, or part of a plugin that is not here.", "muted"),
    "dynamic": ("The name is filled in when it runs.", "muted"),
    "prompt": ("A file that is handed to an agent as its prompt.", "muted"),
}


def call_place(call: Call) -> Place:
    return Place(call.source, call.line, component=call.caller)


def link_place(link: Link) -> Place:
    return call_place(link.calls[0]) if link.calls else Place(link.source, component=link.source)


class Details:
    """For one graph, since it keeps the lines that it read."""

    def __init__(self, graph: CallGraph) -> None:
        self.graph = graph
        self._snapshot = graph.snapshot
        self._files: dict[str, list[str]] = {}

    def name(self, key: str, home: str | None) -> list[Span]:
        return [node_glyph(self.graph.nodes[key].kind), (short_name(self.graph, key, home), "")]

    def node_rows(self, key: str) -> list[Row]:
        home = self.graph.nodes[key].plugin
        ways = (("→ ", self.graph.callees.get(key, {})), ("← ", self.graph.callers.get(key, {})))
        rows = [
            Row(partial(self._call_cells, arrow, other, home, link), (arrow, other), link_place(link))
            for arrow, links in ways
            for other, link in links.items()
        ]
        remarks = [paragraph(each) for each in self._remarks(key)]
        return [*remarks, *rows] or [paragraph(("It calls nothing, and nothing calls it.", "muted"))]

    def link_rows(self, links: Sequence[Link]) -> Iterator[Row]:
        for link in links:
            if seen := self._seen(link):
                yield paragraph(joined([self.name(link.target, None) if links[1:] else "", seen]))
            for call in link.calls:
                key = link.target, call.source, call.line
                yield Row(partial(self._where_cells, link, call, len(links) > 1), key, call_place(call))
                if links[1:]:
                    yield Row(partial(self._line_cells, call))
                else:
                    yield paragraph(self._line(call, _QUOTED_BEFORE, _QUOTED_AFTER))
                    yield paragraph((call_reasons(call), "muted"))

    def member_rows(self, keys: Sequence[str], home: str | None) -> list[Row]:
        def cells(key: str) -> list[Cell]:
            return [self.name(key, home)]

        known = self._snapshot.components
        return [
            Row(partial(cells, key), key, Place(component=key, view="graph") if key in known else None) for key in keys
        ]

    def chain_cells(self, chain: Chain) -> list[Cell]:
        effort = difficulty(self._snapshot, chain)
        mark = ("✗ ", "error") if chain.problems else (f"{CYCLE} ", "warning") if chain.loops else ("✓ ", "success")
        return [
            [mark, (self._snapshot.short_name(self._snapshot.components[chain.entry_point.id or ""]), "")],
            f"depth {chain.depth}",
            (effort.rating, effort.rating),
            compact(measured_tokens(self._snapshot, [chain])),
        ]

    def chain_rows(self, chain: Chain) -> Iterator[Row]:
        effort, cost = difficulty(self._snapshot, chain), plan(self._snapshot, [chain])
        measured = compact(measured_tokens(self._snapshot, [chain]))
        size = f"{chain.shape}, {plural(len(chain.agents), 'agent')}, depth {chain.depth}"
        yield paragraph(joined([size, f"{measured} tokens measured"]))
        score = f"{effort.rating}, score {effort.score:.2f} of 1"
        yield paragraph([("Effort to refactor: ", "muted"), (score, effort.rating)])
        planned = (
            f"{compact(cost.current)} tokens now, {compact(cost.projected)} under one manager (−{cost.reduction:.0%})"
        )
        yield paragraph([("Planning figures: ", "muted"), (f"{planned}; about {effort.days} days to refactor", "")])
        yield paragraph([("Longest path: ", "muted"), (abridged([agent.name for agent in chain.longest_path]), "")])
        for label, problems in ((("✗ Cannot run: ", "error"), chain.problems), ((f"{CYCLE} ", "warning"), chain.loops)):
            for each in problems:
                yield paragraph([label, (each.message, "")], (each.kind, each.agent), call_place(each.call))

    def _remarks(self, key: str) -> Iterator[Span]:
        node, component = self.graph.nodes[key], self._snapshot.components.get(key)
        if node.kind in _MEANINGS:
            text, tone = _MEANINGS[node.kind]
            yield text + (f" The nearest is {node.nearest}." if node.nearest else ""), tone
        if component and component.obstacle:
            yield f"⊘ {component.obstacle.reason}", "warning"
        if cycle := self.graph.cycles.get(key):
            others = sorted(short_name(self.graph, each, node.plugin) for each in cycle - {key})
            more = f" and {len(others) - _MOST_NAMED:,} more" if others[_MOST_NAMED:] else ""
            yield f"{CYCLE} On a cycle of calls with {', '.join(others[:_MOST_NAMED])}{more}.", "warning"
        if key in self.graph.unreached:
            yield "No call reaches it; the model may still pick it by its description.", "muted"

    def _seen(self, link: Link) -> Span | None:
        if self.graph.seen is None or link.kind == "mention":
            return None
        count = self.graph.seen.get((link.source, link.target))
        if count:
            but = ", though no line calls it" if link.kind == "unwritten" else ""
            return f"Seen {plural(count, 'time')} in the transcripts{but}.", "success"
        return "Not seen in the transcripts." if count == 0 else "Transcripts do not record this kind of call.", "muted"

    def _call_cells(self, arrow: str, other: str, home: str | None, link: Link) -> list[Cell]:
        tone = "warning" if self.graph.on_cycle(link) else "muted"
        way = arrow if link.invokes else {"→ ": "⇢ ", "← ": "⇠ "}[arrow]
        if not link.calls:
            return [[(way, tone), *self.name(other, home)], "", "", self._seen(link) or ""]
        call = link.calls[0]
        phase = calling_phase(self._snapshot, call)
        where = phase.title if phase else "" if call.source == call.caller else call.source.rpartition("/")[2]
        return [[(way, tone), *self.name(other, home)], where, (str(call.line), "muted"), (self._line(call), "muted")]

    def _where_cells(self, link: Link, call: Call, named: bool) -> list[Cell]:
        phase = calling_phase(self._snapshot, call)
        file = "/".join(self._snapshot.scope.shown(call.source).split("/")[-2:])
        parts: list[Cell] = [
            self.name(link.target, None) if named else "",
            (f"{file}:{call.line}", "primary"),
            f"in {phase.title}" if phase else "",
            (f"{CYCLE} on a cycle", "warning") if self.graph.on_cycle(link) else "",
            "" if link.invokes else ("possible call" if call.possible else "mention", "muted"),
        ]
        return [joined(parts)]

    def _line_cells(self, call: Call) -> list[Cell]:
        return [self._line(call)]

    def _line(self, call: Call, before: int = LINE_CHARACTERS, after: int = LINE_CHARACTERS) -> str:
        """The line, with at most so many characters before and after the name."""
        if call.source not in self._files:
            self._files[call.source] = []
            with suppress(Unreadable):
                self._files[call.source] = Reader(self._snapshot.scope).lines(call.source)
        line = "".join(self._files[call.source][call.line - 1 : call.line]).rstrip()
        start, end = max(0, call.span.column - 1 - before), call.span.end_column - 1 + after
        return "…" * bool(line[:start].strip()) + line[start:end].strip() + "…" * (end < len(line))
