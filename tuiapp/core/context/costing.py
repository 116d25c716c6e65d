"""What a set of components costs, heaviest first. The Context view and the report both show this."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from msgspec import Struct

from tuiapp.core.context.cost import Cost, Tier, add_up, cost_of, instruction_cost, is_counted, plugin_costs
from tuiapp.core.context.listing import Listing, build_listing
from tuiapp.core.model.component import Component
from tuiapp.core.model.layout import Instruction, Plugin
from tuiapp.core.model.snapshot import Snapshot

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
    instructions = [each for each in snapshot.instructions if each.plugin in owners]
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
        listing=build_listing((each for each in components if is_counted(snapshot, each)), snapshot.settings),
    )
