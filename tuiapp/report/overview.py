"""Everything under PATH at a glance: in brief, or with each component's phases and calls."""

from collections.abc import Iterator, Sequence
from textwrap import shorten

from tuiapp.core.analysis.chains.search import abridged, focused_chains
from tuiapp.core.analysis.trace.entries import EntryPoint, entry_points, self_starting
from tuiapp.core.base.text import compact, plural
from tuiapp.core.model.calls import Call
from tuiapp.core.model.component import Component
from tuiapp.core.model.finding import SEVERITIES, by_cause
from tuiapp.core.model.phase import Phase
from tuiapp.core.model.snapshot import Snapshot, grouped
from tuiapp.report.document import Heading, Items, Line, Part, Properties, Table, as_text
from tuiapp.report.wording import factor_words, kind_counts, line_range, short_title, tangle_words, what_runs

_FACTORS = 3
_TOP = 5
_WIDEST = 90


def overview_text(snapshot: Snapshot) -> str:
    """About one screen, however large the root."""
    parts = [
        *_counts(snapshot),
        *_starts(snapshot),
        *_leaders(snapshot),
        *_chains(snapshot, _TOP),
        *_problems(snapshot),
    ]
    return as_text(parts)


def full_overview(snapshot: Snapshot) -> Iterator[Part]:
    yield from _counts(snapshot)
    yield from _starts(snapshot)
    if unloaded := [each for each in snapshot.focused if each.obstacle]:
        yield Heading("Does not load")
        yield Items(_unloaded(snapshot, unloaded))
    for component in _written(snapshot):
        yield from _component(snapshot, component)
    # The conclusions come last, where a long report leaves them on screen.
    yield from _leaders(snapshot)
    yield from _chains(snapshot, None)
    yield from _problems(snapshot)


def _written(snapshot: Snapshot) -> list[Component]:
    return [each for each in snapshot.focused if each.is_markdown]


def _counts(snapshot: Snapshot) -> Iterator[Part]:
    plugins = {each.plugin: snapshot.plugins[each.plugin] for each in snapshot.focused}
    if len(plugins) == 1:
        (plugin,) = plugins.values()
        yield Heading(f"{plugin.name} {plugin.version}", 1)
        if plugin.description:
            yield Line(plugin.description)
    else:
        name = snapshot.marketplaces[0].name if snapshot.marketplaces else snapshot.scope.root.name
        yield Heading("Installed skills and plugins" if snapshot.scope.installed else name, 1)
    counts = [plural(len(plugins), "plugin")] if len(plugins) > 1 else []
    counts += kind_counts(snapshot.focused)
    unloaded = sum(not each.loads for each in snapshot.focused)
    yield Line((", ".join(counts) or "No components") + (f"; {unloaded:,} will not load" if unloaded else ""))


def _starts(snapshot: Snapshot) -> Iterator[Part]:
    entries = entry_points(snapshot, snapshot.focused)
    if entries := [each for each in entries if each.leads_to or each.component.kind == "command"]:
        yield Heading("Start here")
        yield Items(_first([_entry(each) for each in entries], _TOP, "graph"))
    if groups := self_starting(snapshot.focused):
        lines = [f"{name}: {shorten(what_runs(group), _WIDEST, placeholder='…')}" for name, group in groups]
        yield Heading("Runs by itself")
        yield Items(_first(lines, _TOP, "context"))


def _entry(entry: EntryPoint) -> str:
    names = [each.name for each in entry.leads_to]
    more = f" and {len(names) - _TOP:,} more" if names[_TOP:] else ""
    leads = f", which leads to {', '.join(names[:_TOP])}{more}" if names else ""
    return f"{entry.component.host_name} ({entry.component.kind}){leads}"


def _unloaded(snapshot: Snapshot, components: list[Component]) -> list[str]:
    """One line for each reason: a plugin that does not load would otherwise fill the screen."""
    lines = []
    for reason, group in grouped(components, lambda each: each.obstacle and each.obstacle.reason).items():
        paths = ", ".join(snapshot.scope.shown(each.path) for each in group[:3])
        lines.append(f"{paths}{f' and {len(group) - 3:,} more' if group[3:] else ''}: {reason}")
    return lines


def _component(snapshot: Snapshot, component: Component) -> Iterator[Part]:
    state = "" if component.loads else ", does not load"
    path, tokens = snapshot.scope.shown(component.path), compact(component.facts.tokens)
    yield Heading(f"{component.kind.capitalize()} {component.host_name} ({path}, {tokens} tokens{state})", 3)
    phases = component.phases
    if not phases:
        yield Line("It cannot be read.")
    elif phases[0].is_whole_body and phases[0].type == "prose":
        yield Line(f"No phases; tangle {tangle_words(phases[0])}")
    else:
        yield _phases(phases)
    calls = [call for call in snapshot.calls.get(component.id, ()) if call.relation == "invokes"]
    if calls:
        yield Properties([("Calls", ", ".join(dict.fromkeys(_callee(snapshot, call) for call in calls)))])


def _phases(phases: tuple[Phase, ...]) -> Table:
    """The method's type and complexity get a column only where they tell rows apart."""
    method: dict[str, list[str]] = {
        "Type": [each.type for each in phases],
        "Complexity": [each.complexity for each in phases],
    }
    telling = {name: cells for name, cells in method.items() if len(set(cells)) > 1}
    rows = [
        (each.number, short_title(each), line_range(each), *cells, tangle_words(each), factor_words(each, _FACTORS))
        for each, *cells in zip(phases, *telling.values(), strict=True)
    ]
    return Table(("#", "Phase", "Lines", *telling, "Tangle", "Has"), rows, (0,))


def _callee(snapshot: Snapshot, call: Call) -> str:
    if target := snapshot.components.get(call.target or ""):
        return f"{target.name} ({target.kind})"
    return call.name if call.status == "resolved" else f"{call.name} ({call.status})"


def _leaders(snapshot: Snapshot) -> Iterator[Part]:
    components = _written(snapshot)
    if not components:
        return
    shown = snapshot.scope.shown
    heaviest = sorted(components, key=lambda each: -each.facts.tokens)[:_TOP]
    yield Heading("Heaviest")
    yield Table(
        ("Tokens", "Name", "Kind"), [(compact(each.facts.tokens), each.host_name, each.kind) for each in heaviest], (0,)
    )
    phases = sorted(((phase, each) for each in components for phase in each.phases), key=lambda pair: -pair[0].tangle)
    if phases:
        rows = [
            (tangle_words(phase), short_title(phase), f"{shown(of.path)}:{phase.line}") for phase, of in phases[:_TOP]
        ]
        yield Heading("Most tangled")
        yield Table(("Tangle", "Phase", "Where"), rows)


def _chains(snapshot: Snapshot, most: int | None) -> Iterator[Part]:
    chains = sorted(focused_chains(snapshot), key=lambda chain: (chain.runnable, -chain.depth))
    lines = [
        f"{abridged([agent.name for agent in chain.longest_path])} ({chain.shape}, depth {chain.depth}"
        + (")" if chain.runnable else ", cannot run)")
        for chain in chains
    ]
    yield Heading("Agent chains")
    yield Items(_first(lines, most, "chains")) if lines else Line("None: no agent calls another.")


def _problems(snapshot: Snapshot) -> Iterator[Part]:
    by_severity = grouped(
        (places[0] for places in by_cause(snapshot.focused_findings)), lambda finding: finding.severity
    )
    errors, warnings, advice = (by_severity.get(severity, []) for severity in SEVERITIES)
    yield Heading("Problems")
    yield Line(f"{plural(len(errors), 'error')}, {plural(len(warnings), 'warning')}, {len(advice):,} advice")
    shown = snapshot.scope.shown
    lines = [f"{shown(each.path)}:{each.line}: {each.severity}: {each.message}" for each in errors + warnings]
    yield Items(_first(lines, _TOP, "check"))


def _first(lines: Sequence[str], most: int | None, command: str) -> Sequence[str]:
    if most is None or len(lines) <= most:
        return lines
    return [*lines[:most], f"and {len(lines) - most:,} more, which skillscape {command} lists"]
