"""Tokens that are always loaded, loaded on invocation, and loaded on demand."""

from collections.abc import Callable, Iterable
from typing import Literal, TypeVar

from msgspec import Struct

from tuiapp.core.analysis.context.listing import Listing, build_listing, host_settings, is_listed, listing_entry
from tuiapp.core.analysis.graph.call_graph import reachable
from tuiapp.core.base.tokens import estimate_tokens
from tuiapp.core.host.context import HOOK_OUTPUT_CHARACTERS
from tuiapp.core.host.hooks import INJECTS_OUTPUT
from tuiapp.core.model.component import Component, per_component
from tuiapp.core.model.layout import Instruction, Plugin
from tuiapp.core.model.snapshot import Snapshot, grouped

Tier = Literal["always", "on_invocation", "on_demand"]
TIERS: tuple[Tier, ...] = ("always", "on_invocation", "on_demand")
_UNKNOWN = {
    "mcp": "its tool names load at the start",
    "lsp": "its diagnostics reach the model after edits",
    "monitor": "its output reaches the model",
    "channel": "its messages reach the model",
}


class Cost(Struct, frozen=True, gc=False):
    always: int = 0
    on_invocation: int = 0
    on_demand: int = 0
    unknowns: int = 0
    """How many hooks, servers, monitors and channels add text that no file shows."""

    @property
    def total(self) -> int:
        return self.always + self.on_invocation + self.on_demand


def add_up(costs: Iterable[Cost]) -> Cost:
    columns = zip(*((each.always, each.on_invocation, each.on_demand, each.unknowns) for each in costs), strict=True)
    return Cost(*map(sum, columns))


def cost_of(snapshot: Snapshot, component: Component) -> Cost:
    """An agent's invocation includes the skills that it preloads."""
    own = _own_cost(component, snapshot.settings.tokenizer)
    if component.kind != "agent" or "skills" not in component.frontmatter.fields:
        return own
    targets = {call.target for call in snapshot.calls.get(component.id, ()) if call.route == "preload"}
    skills = (snapshot.components[key] for key in targets if key in snapshot.components)
    return Cost(own.always, own.on_invocation + sum(each.facts.tokens for each in skills if not each.user_only))


@per_component
def _own_cost(component: Component, tokenizer: str) -> Cost:
    tokens = component.facts.tokens
    if not has_known_cost(component):
        return Cost(unknowns=1)
    if component.always_on or component.main_thread:
        return Cost(always=tokens)
    if component.kind == "instructions":
        return Cost(on_demand=tokens)
    if component.override == "off":
        return Cost()
    if component.kind == "agent":
        standing = f"- {component.host_name}: {component.description}"
    else:
        standing = listing_entry(component).text if is_listed(component) else ""
    on_demand = sum(page.facts.tokens for page in component.support)
    return Cost(estimate_tokens(standing, tokenizer), tokens, on_demand)


def instruction_cost(instruction: Instruction) -> Cost:
    return Cost(always=instruction.tokens) if instruction.always else Cost(on_demand=instruction.tokens)


def has_known_cost(component: Component) -> bool:
    return component.kind != "hook" and component.kind not in _UNKNOWN


def cost_in_words(component: Component) -> str:
    """What a component that is no skill, agent or command adds, as far as files can tell."""
    tokens = f"about {component.facts.tokens:,} tokens"
    if component.kind == "workflow":
        return "its line in the listing; the script runs outside the context"
    if has_known_cost(component):
        later = "once it is chosen" if component.kind == "output-style" else "on demand"
        return f"{tokens}, {'always' if component.always_on else later}"
    if component.kind in _UNKNOWN:
        return f"unknown: {_UNKNOWN[component.kind]}"
    what = "output" if component.frontmatter.text("event") in INJECTS_OUTPUT else "additionalContext"
    return f"unknown: up to {HOOK_OUTPUT_CHARACTERS:,} characters of {what} each time"


def is_counted(snapshot: Snapshot, component: Component) -> bool:
    """Totals say what a plugin costs once it is installed, or a library once it is deployed."""
    if component.obstacle is None:
        return True
    plugin = snapshot.plugins[component.plugin]
    return not component.set_aside and (component.obstacle == plugin.obstacle or plugin.layout == "library")


def plugin_costs(
    snapshot: Snapshot, components: Iterable[Component], instructions: Iterable[Instruction]
) -> dict[str, Cost]:
    counted = [(each.plugin, cost_of(snapshot, each)) for each in components if is_counted(snapshot, each)]
    counted += [(each.plugin, instruction_cost(each)) for each in instructions]
    return {key: add_up(cost for _key, cost in costs) for key, costs in grouped(counted, lambda pair: pair[0]).items()}


def reach_tokens(snapshot: Snapshot, component: Component) -> int:
    """The bodies of the component and of all that it can reach, and the files that they refer to, each once."""
    tokens: dict[str, int] = {}
    for key in (component.id, *reachable(snapshot, component.id)):
        if reached := snapshot.components.get(key):
            tokens |= {path: facts.tokens for path, facts in reached.documents()}
    return sum(tokens.values())


T = TypeVar("T")


class Costing(Struct, frozen=True):
    total: Cost
    plugins: list[tuple[Plugin, Cost]]
    components: list[tuple[Component, Cost]]
    instructions: list[tuple[Instruction, Cost]]
    files: list[tuple[Component | Instruction, Cost]]
    """The components and the instructions in one order."""
    listing: Listing


def cost_up(snapshot: Snapshot, components: list[Component], *, whole: bool, by: Tier | None = None) -> Costing:
    """`whole` says that the components are all of their plugins, so that CLAUDE.md and rules count too."""
    owners = {each.plugin for each in components} if whole else set()
    chosen = {each.path for each in components if each.kind == "instructions"}
    instructions = [each for each in snapshot.instructions if each.plugin in owners or each.path in chosen]
    components = [each for each in components if each.kind != "instructions"]
    by_plugin = plugin_costs(snapshot, components, instructions)
    weight: Callable[[Cost], int] = (lambda cost: getattr(cost, by)) if by else (lambda cost: cost.total)

    def heaviest_first(pairs: Iterable[tuple[T, Cost]]) -> list[tuple[T, Cost]]:
        return sorted(pairs, key=lambda pair: -weight(pair[1]))

    own = heaviest_first((each, cost_of(snapshot, each)) for each in components)
    standing = heaviest_first((each, instruction_cost(each)) for each in instructions)
    files: list[tuple[Component | Instruction, Cost]] = [*own, *standing]
    return Costing(
        total=add_up(by_plugin.values()),
        plugins=heaviest_first((snapshot.plugins[key], cost) for key, cost in by_plugin.items()),
        components=own,
        instructions=standing,
        files=heaviest_first(files) if standing else files,
        listing=build_listing(
            (each for each in components if is_counted(snapshot, each)), snapshot.settings, host_settings(snapshot)
        ),
    )
