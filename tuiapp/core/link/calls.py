"""From references to edges. A name is resolved generously, to what its author meant, and then its wording is judged."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from tuiapp.core.facts.calls.passages import Setting, setting_of
from tuiapp.core.facts.calls.samples import is_sample_file
from tuiapp.core.files.tree import FileTree
from tuiapp.core.link.names.index import Entry, NameIndex, fold
from tuiapp.core.link.names.meaning import (
    as_written,
    by_file_name,
    is_built_in,
    is_ordinary_word,
    meant_by,
    named_in_words,
)
from tuiapp.core.link.names.unresolved import unresolved_call
from tuiapp.core.link.paths import PathResolver
from tuiapp.core.link.wording.data_passed import data_passed
from tuiapp.core.link.wording.evidence import evidence_of, hands_over_prompt, may_be_marked, way_of_calling
from tuiapp.core.link.wording.features import features_of
from tuiapp.core.link.wording.score import Verdict, judge
from tuiapp.core.link.wording.sentence import Use, read_use
from tuiapp.core.link.wording.surroundings import picks_agent
from tuiapp.core.model.calls import Call, Passage, Reference, Route
from tuiapp.core.model.component import Component
from tuiapp.core.model.span import Span

_RULED_OUT = frozenset({"clause: not", "lead-in: not", "clause: advice", "section: related", "passage: not live"})
"""Features that keep a file from being handed over as a prompt."""


class Naming(Struct, frozen=True, gc=False):
    """A use of a name that exists or is marked as a component's, before it is judged."""

    caller: Component
    source: str
    span: Span
    use: Use
    route: Route
    entry: Entry | None
    page: str | None = None
    """The supporting file that a path leads to."""

    @property
    def target_kind(self) -> str:
        return "agent" if (self.entry.kind if self.entry else self.use.reference.wanted) == "agent" else "skill"

    def fixed_verdict(self) -> Verdict | None:
        """What its place in the plugin settles, before its wording is judged."""
        use = self.use
        if not use.passage.text:
            return Verdict("call", "frontmatter") if use.reference.form == "field" else Verdict("mention", "named")
        if _shows_calls_only(self.caller, self.source):
            return Verdict("mention", "example")
        is_prompt = use.reference.form == "path" and hands_over_prompt(use)
        if is_prompt and _RULED_OUT.isdisjoint(features_of(use, self.target_kind)):
            return Verdict("call", "prompt-file")
        return Verdict("mention", "named") if self.page else None


class CallResolver:
    """Its calls outlive saves, so of other components it may use only their files and what `NameIndex` holds."""

    def __init__(self, tree: FileTree, components: dict[str, Component], index: NameIndex) -> None:
        self._tree = tree
        self._index = index
        self._pages = {path for each in components.values() for path in each.files if path.endswith(".md")}
        self._file_names = {path.rpartition("/")[2] for path in (*self._pages, *index.by_path)} | {"SKILL.md"}

    def calls_of(self, component: Component) -> tuple[Call, ...]:
        """Each call once a line. Then, of each component that it does not call, a possible call or a mention."""
        calls: dict[object, Call] = {}
        mentions: dict[str | None, Call] = {}
        edges = (self._edge(each, self._verdict(each)) for each in self.namings(component))
        for call in sorted(
            filter(None, edges), key=lambda each: (each.source != component.path, each.source, each.line)
        ):
            if call.relation == "invokes":
                calls.setdefault((call.source, call.line, call.target or call.name), call)
            elif call.target not in mentions or call.possible > mentions[call.target].possible:
                mentions[call.target] = call
        called = {call.target for call in calls.values()}
        return (*calls.values(), *(call for target, call in mentions.items() if target not in called))

    def namings(self, component: Component) -> Iterator[Naming]:
        known = self._index.by_name
        for source, facts in component.documents():
            settings: dict[int, Setting] = {}
            picks: bool | None = None
            for passage in facts.passages:
                for each in passage.references:
                    # Most references are hyphenated English, which a look-up and a glance rule out.
                    if each.form == "words":
                        each = named_in_words(each, self._index)
                    if fold(each.name) not in known and not may_be_marked(each, passage, facts.passages):
                        continue
                    if passage.parent not in settings:
                        settings[passage.parent] = setting_of(facts.passages, passage.parent)
                    if naming := self._naming(component, source, each, passage, settings[passage.parent]):
                        is_listed = _may_be_on_a_roster(naming)
                        if is_listed and picks is None:
                            picks = picks_agent(facts.passages)
                        yield _on_a_roster(naming) if is_listed and picks else naming

    def _verdict(self, naming: Naming) -> Verdict:
        """The one place that decides between call, possible call and mention. An author's correction belongs first."""
        return naming.fixed_verdict() or judge(naming.use, naming.target_kind)

    def _naming(
        self, caller: Component, source: str, reference: Reference, passage: Passage, setting: Setting
    ) -> Naming | None:
        page = None
        if reference.form == "path":
            if reference.name.rpartition("/")[2] not in self._file_names:
                return None
            page = self._file_meant(caller, source, reference)
            entry = self._index.by_path.get(page) if page else by_file_name(reference, caller, self._index)
        else:
            entry = meant_by(reference, caller, self._index)
        if (entry and entry.id == caller.id) or page == source:
            return None
        use = read_use(reference, passage.kind, passage.text, setting)
        wanted, route = way_of_calling(use)
        if wanted != reference.wanted:
            use = replace(use, reference=replace(reference, wanted=wanted))
            entry = meant_by(use.reference, caller, self._index)
        if entry:
            return (
                Naming(caller, source, passage.span_of(reference), use, route, entry)
                if entry.id not in (caller.id, source)
                else None
            )
        if hands_over_prompt(use) if page else is_built_in(use.reference) or evidence_of(use) != "prose":
            return Naming(caller, source, passage.span_of(reference), use, route, None, page)
        return None

    def _file_meant(self, caller: Component, source: str, reference: Reference) -> str | None:
        paths = PathResolver(self._tree, self._index.plugins[caller.plugin], source, caller.folder)
        found = paths.candidates(reference.name)
        return next((path for path in found if path in self._index.by_path or path in self._pages), None)

    def _edge(self, naming: Naming, verdict: Verdict) -> Call | None:
        use, entry, caller = naming.use, naming.entry, naming.caller
        reference, invokes = use.reference, verdict.answer == "call"
        if not invokes and (not entry or (verdict.answer == "mention" and _is_coincidence(reference, entry, caller))):
            return None
        call = Call(
            caller=caller.id,
            source=naming.source,
            span=naming.span,
            target=entry.id if entry else naming.page,
            name=reference.name,
            relation="invokes" if invokes else "mentions",
            rule=verdict.rule,
            possible=verdict.answer == "possible",
            evidence=evidence_of(use),
            reasons=verdict.reasons,
            wanted=reference.wanted,
            route="prompt-file" if naming.page else naming.route,
            data=data_passed(use.passage.text) if invokes else (),
        )
        if entry and reference.form != "path":
            return replace(call, as_written=as_written(reference, entry))
        return call if call.target else unresolved_call(call, use, caller, self._index)


def _may_be_on_a_roster(naming: Naming) -> bool:
    use = naming.use
    is_listed = use.passage.kind in ("item", "row") and bool(use.passage.text) and not use.sentence.verb
    return is_listed and naming.entry is not None and naming.entry.kind == "agent"


def _on_a_roster(naming: Naming) -> Naming:
    use = naming.use
    setting = replace(use.setting, picks_agent=True)
    return replace(naming, use=read_use(use.reference, use.passage.kind, use.passage.text, setting))


def _is_coincidence(reference: Reference, entry: Entry, caller: Component) -> bool:
    """Uses of a name that point to the component only if they call it."""
    if entry.name == caller.name and entry.plugin == caller.plugin:
        return not reference.wanted
    if reference.is_compound or reference.labelled or reference.form in ("syntax", "at", "path"):
        return False
    return reference.form in ("bare", "words") or (entry.plugin != caller.plugin and not is_ordinary_word(reference))


def _shows_calls_only(component: Component, path: str) -> bool:
    """A help page, or a supporting file of examples, shows calls without making them."""
    if path == component.path:
        return component.name == "help" and component.kind == "command"
    return is_sample_file(path.removeprefix(component.folder))
