"""The cost in context, as text and as data."""

from collections.abc import Iterator

from msgspec.structs import asdict

from tuiapp.core.analysis.context.cost import TIERS, Cost, Costing, cost_up, is_counted, reach_tokens, unknown_cost
from tuiapp.core.analysis.context.listing import Listing
from tuiapp.core.analysis.context.tools import agent_tools
from tuiapp.core.base.text import plural
from tuiapp.core.base.tokens import ERROR_PERCENT
from tuiapp.core.host.context import BUILT_IN_CHARACTERS, HOOK_OUTPUT_CHARACTERS
from tuiapp.core.model.component import Component
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.report.data import SCHEMA, Data
from tuiapp.report.tables import text_table

_BAR_WIDTH = 24
_SHADES = "█▓░"
_HEADER = ("always", "invoked", "on demand")


def accuracy_note(snapshot: Snapshot) -> str:
    return f"approximate: about ±{ERROR_PERCENT}%, for {snapshot.settings.tokenizer}"


def budget_note(listing: Listing) -> str:
    used = f"{listing.characters:,} of {listing.budget:,} characters ({listing.characters / listing.budget:.0%})"
    note = f"{used}; built-in skills take about {BUILT_IN_CHARACTERS:,} more"
    return f"{note}, so the least-used skills will lose their descriptions" if listing.over_budget else note


def bar_widths(cost: Cost, heaviest: int, width: int) -> list[int]:
    """The cells for each tier. A tier above zero gets at least one."""
    counts = (getattr(cost, tier) for tier in TIERS)
    return [count and max(1, round(count / heaviest * (width - 2))) for count in counts]


def _costing(snapshot: Snapshot) -> Costing:
    return cost_up(snapshot, snapshot.focused, whole=snapshot.scope.focus == ".")


def context_text(snapshot: Snapshot, with_listing: bool) -> str:
    costing = _costing(snapshot)
    total = costing.total
    lines = [f"Context of {snapshot.title}, in tokens ({accuracy_note(snapshot)})", ""]
    lines += text_table(
        [
            (
                "█ Always loaded",
                f"{total.always:,}",
                f"and the unknown output of {plural(total.unknowns, 'hook or server', 'hooks or servers')}"
                if total.unknowns
                else "",
            ),
            ("▓ On invocation", f"{total.on_invocation:,}", ""),
            ("░ On demand", f"{total.on_demand:,}", ""),
        ],
        right={1},
    )
    lines += ["", f"Skill listing: {budget_note(costing.listing)}."]
    if len(costing.plugins) > 1:
        lines += _table("Plugin", [(plugin.name, cost, "") for plugin, cost in costing.plugins])
    if costing.instructions:
        lines += _table(
            "Instructions", [(snapshot.scope.shown(each.path), cost, "") for each, cost in costing.instructions]
        )
    known = [(each, cost) for each, cost in costing.components if each.is_markdown]
    rows = [(_label(snapshot, each), cost, f"{reach_tokens(snapshot, each):,}") for each, cost in known]
    lines += _table("Component", rows, "can reach")
    lines += _section(
        "Hooks and servers", ((each.name, unknown_cost(each)) for each, cost in costing.components if cost.unknowns)
    )
    lines += _section(
        "Agents' tools", ((each.host_name, agent_tools(each).summary) for each, _cost in known if each.kind == "agent")
    )
    lines += _section(
        "Cut at compaction",
        ((each.host_name, f"from line {each.facts.lost_from}") for each, _cost in known if each.facts.lost_from),
    )
    if with_listing:
        lines += [
            "",
            "The listing",
            *(
                each.text + (f" ✂ {len(each.lost):,} more characters are cut" if each.lost else "")
                for each in costing.listing.entries
            ),
        ]
    return "\n".join(lines)


def _label(snapshot: Snapshot, component: Component) -> str:
    name = component.host_name if len(snapshot.plugins) > 1 else component.name
    return f"{component.kind} {name}" + ("" if is_counted(snapshot, component) else " (does not load)")


def _table(title: str, rows: list[tuple[str, Cost, str]], last: str = "") -> list[str]:
    heaviest = max((cost.total for _name, cost, _last in rows), default=0)
    table: list[tuple[str, ...]] = [(title, *_HEADER, last, "")]
    for name, cost, extra in rows:
        drawn = "".join(
            shade * cells for shade, cells in zip(_SHADES, bar_widths(cost, heaviest, _BAR_WIDTH), strict=True)
        )
        always = f"{cost.always:,}" + ("+?" if cost.unknowns else "")
        table.append((name, always, f"{cost.on_invocation:,}", f"{cost.on_demand:,}", extra, drawn))
    return ["", *text_table(table, right={1, 2, 3, 4})] if rows else []


def _section(title: str, rows: Iterator[tuple[str, str]]) -> list[str]:
    table = text_table(rows, indent="  ")
    return ["", title, *table] if table else []


def context_data(snapshot: Snapshot) -> Data:
    costing, shown = _costing(snapshot), snapshot.scope.shown
    listing = costing.listing
    return {
        "schema": SCHEMA,
        "tokenizer": snapshot.settings.tokenizer,
        "window": snapshot.settings.window,
        "approximate": True,
        "error_percent": ERROR_PERCENT,
        "total": asdict(costing.total),
        "plugins": [{"name": each.name, "path": shown(each.path), **asdict(cost)} for each, cost in costing.plugins],
        "instructions": [{"path": shown(each.path), **asdict(cost)} for each, cost in costing.instructions],
        "components": [_component_data(snapshot, each, cost) for each, cost in costing.components],
        "listing": {
            "characters": listing.characters,
            "budget": listing.budget,
            "built_in_characters": BUILT_IN_CHARACTERS,
            "over_budget": listing.over_budget,
            "entries": [
                {"path": shown(each.component.path), "text": each.text, "cut_characters": len(each.lost)}
                for each in listing.entries
            ],
        },
    }


def _component_data(snapshot: Snapshot, component: Component, cost: Cost) -> Data:
    data: Data = {
        "kind": component.kind,
        "name": component.name,
        "plugin": snapshot.plugins[component.plugin].name,
        "path": snapshot.scope.shown(component.path),
        "counted": is_counted(snapshot, component),
    }
    if not component.is_markdown:
        cap = HOOK_OUTPUT_CHARACTERS if component.kind == "hook" else None
        return data | dict.fromkeys(TIERS) | {"unknown": unknown_cost(component), "cap_characters": cap}
    data |= {tier: getattr(cost, tier) for tier in TIERS}
    data |= {"can_reach": reach_tokens(snapshot, component), "lost_from_line": component.facts.lost_from}
    if component.kind == "agent":
        tools = agent_tools(component)
        data["tools"] = {"inherits": tools.inherits, "granted": list(tools.granted), "withheld": tools.withheld}
    return data
