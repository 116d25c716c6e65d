"""The cost in context, as text and as data."""

from collections.abc import Iterator
from os.path import normpath

from msgspec.structs import asdict

from tuiapp.core.analysis.context.cost import (
    TIERS,
    Cost,
    Costing,
    cost_in_words,
    cost_up,
    has_known_cost,
    is_counted,
    reach_tokens,
)
from tuiapp.core.analysis.context.installed import Beside, beside_installed
from tuiapp.core.analysis.context.listing import SHORT_DESCRIPTION, Listing, ListingEntry
from tuiapp.core.analysis.context.tools import agent_tools
from tuiapp.core.analysis.trace.pages import Pages
from tuiapp.core.base.text import plural
from tuiapp.core.base.tokens import ERROR_PERCENT
from tuiapp.core.host.context import HOOK_OUTPUT_CHARACTERS
from tuiapp.core.model.component import Component
from tuiapp.core.model.layout import Plugin
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.report.data import SCHEMA, Data
from tuiapp.report.tables import text_table
from tuiapp.report.trace.wording import at_most_words

_BAR_WIDTH = 24
_SHADES = "█▓░"
_HEADER = ("always", "invoked", "on demand")


def accuracy_note(snapshot: Snapshot) -> str:
    return f"approximate: about ±{ERROR_PERCENT}%, for {snapshot.settings.tokenizer}"


def budget_note(listing: Listing) -> str:
    used = f"{listing.characters:,} of {listing.budget:,} characters ({listing.characters / listing.budget:.0%})"
    note = f"{used}; built-in skills take about {listing.built_in:,} more" if listing.built_in else used
    return f"{note}, so the least-used skills will lose their descriptions" if listing.over_budget else note


def trim_note(listing: Listing) -> str:
    """Goes before the entries of `to_trim`."""
    if sum(each.spare for each in listing.entries) >= listing.excess:
        return f"Trim these first, to save {listing.excess:,} characters"
    return (
        f"Trim these first. Short descriptions alone will not save {listing.excess:,} characters, so also turn off "
        "plugins, set disable-model-invocation, or raise skillListingBudgetFraction"
    )


def saving_note(entry: ListingEntry) -> str:
    saving = f"; a description of {SHORT_DESCRIPTION} saves {entry.spare:,}" if entry.spare else ""
    return f"{entry.characters:,} characters{saving}"


def bar_widths(cost: Cost, heaviest: int, width: int) -> list[int]:
    """The cells for each tier. A tier above zero gets at least one."""
    counts = (getattr(cost, tier) for tier in TIERS)
    return [count and max(1, round(count / heaviest * (width - 2))) for count in counts]


def _costing(snapshot: Snapshot) -> Costing:
    return cost_up(snapshot, snapshot.focused, whole=snapshot.scope.focus == ".")


def context_text(snapshot: Snapshot, with_listing: bool, installed: Snapshot | None = None) -> str:
    costing = _costing(snapshot)
    beside = beside_installed(snapshot, costing, installed) if installed else None
    total, listing = (beside or costing).total, (beside or costing).listing
    title = f"{snapshot.title} and all that is installed" if beside else snapshot.title
    lines = [f"Context of {title}, in tokens ({accuracy_note(snapshot)})", ""]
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
    lines += ["", f"Skill listing: {budget_note(listing)}."]
    lines += _section(trim_note(listing), ((each.component.host_name, saving_note(each)) for each in listing.to_trim()))
    if beside:
        lines += _beside_lines(costing, beside)
    elif len(costing.plugins) > 1:
        lines += _table("Plugin", [(plugin.name, cost, "") for plugin, cost in costing.plugins])
    if costing.instructions:
        lines += _table(
            "Instructions", [(snapshot.scope.shown(each.path), cost, "") for each, cost in costing.instructions]
        )
    known = [(each, cost) for each, cost in costing.components if has_known_cost(each)]
    pages = Pages(snapshot)
    rows = [(_label(snapshot, each), cost, at_most_words(pages, each)) for each, cost in known]
    lines += _table("Component", rows, "at most")
    lines += _section(
        "Hooks and servers", ((each.name, cost_in_words(each)) for each, cost in costing.components if cost.unknowns)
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
                for each in listing.entries
            ),
        ]
    return "\n".join(lines)


def _beside_lines(costing: Costing, beside: Beside) -> list[str]:
    rows = [(f"{plugin.name} (this one)", cost, "") for plugin, cost in costing.plugins]
    rows += [(plugin.name, cost, "") for plugin, cost in beside.plugins]
    notes = [f"The installed copy of {each.name} is left out." for each in beside.replaced]
    return [*_table("Plugin", sorted(rows, key=lambda row: -row[1].always)), *notes]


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


def context_data(snapshot: Snapshot, installed: Snapshot | None = None) -> Data:
    costing, shown = _costing(snapshot), snapshot.scope.shown
    beside = beside_installed(snapshot, costing, installed) if installed else None
    listing = (beside or costing).listing
    plugins = [_plugin_data(each, shown(each.path), cost, snapshot.scope.installed) for each, cost in costing.plugins]
    paths = [shown(each.component.path) for each in listing.entries]
    if beside:
        home = beside.snapshot.scope.root
        plugins += (_plugin_data(each, normpath(home / each.path), cost, True) for each, cost in beside.plugins)
        paths[beside.own_entries :] = (
            normpath(home / each.component.path) for each in listing.entries[beside.own_entries :]
        )
    path_of = dict(zip(map(id, listing.entries), paths, strict=True))
    return {
        "schema": SCHEMA,
        "tokenizer": snapshot.settings.tokenizer,
        "window": snapshot.settings.window,
        "approximate": True,
        "error_percent": ERROR_PERCENT,
        "total": asdict((beside or costing).total),
        "plugins": plugins,
        "instructions": [{"path": shown(each.path), **asdict(cost)} for each, cost in costing.instructions],
        "components": [_component_data(snapshot, each, cost) for each, cost in costing.components],
        "listing": {
            "characters": listing.characters,
            "budget": listing.budget,
            "built_in_characters": listing.built_in,
            "over_budget": listing.over_budget,
            "entries": [
                {"path": path_of[id(each)], "text": each.text, "cut_characters": len(each.lost)}
                for each in listing.entries
            ],
            "trim": [
                {
                    "name": each.component.host_name,
                    "path": path_of[id(each)],
                    "characters": each.characters,
                    "saves": each.spare,
                }
                for each in listing.to_trim()
            ],
        },
    }


def _plugin_data(plugin: Plugin, path: str, cost: Cost, installed: bool) -> Data:
    return {"name": plugin.name, "path": path, **asdict(cost), "installed": installed}


def _component_data(snapshot: Snapshot, component: Component, cost: Cost) -> Data:
    data: Data = {
        "kind": component.kind,
        "name": component.name,
        "plugin": snapshot.plugins[component.plugin].name,
        "path": snapshot.scope.shown(component.path),
        "counted": is_counted(snapshot, component),
    }
    if not has_known_cost(component):
        cap = HOOK_OUTPUT_CHARACTERS if component.kind == "hook" else None
        return data | dict.fromkeys(TIERS) | {"unknown": cost_in_words(component), "cap_characters": cap}
    data |= {tier: getattr(cost, tier) for tier in TIERS}
    data |= {"can_reach": reach_tokens(snapshot, component), "lost_from_line": component.facts.lost_from}
    if component.kind == "agent":
        tools = agent_tools(component)
        data["tools"] = {"inherits": tools.inherits, "granted": list(tools.granted), "withheld": tools.withheld}
    return data
