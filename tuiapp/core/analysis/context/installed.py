"""A plugin's cost beside all that the user has installed."""

from msgspec import Struct
from msgspec.structs import asdict, replace

from tuiapp.core.analysis.context.cost import Cost, Costing, add_up, cost_up
from tuiapp.core.analysis.context.listing import Listing, build_listing, host_settings, is_listed
from tuiapp.core.model.component import Component
from tuiapp.core.model.layout import HostSettings, Plugin
from tuiapp.core.model.snapshot import Snapshot


class Beside(Struct, frozen=True):
    snapshot: Snapshot
    """Of what is installed."""
    plugins: list[tuple[Plugin, Cost]]
    """The installed ones, heaviest first."""
    replaced: list[Plugin]
    """Installed versions of the plugin itself, which are left out."""
    total: Cost
    listing: Listing
    """Like the total, of both together."""
    own_entries: int
    """How many entries, at the start of the listing, are the plugin's."""


def beside_installed(snapshot: Snapshot, costing: Costing, installed: Snapshot) -> Beside:
    own = [plugin for plugin, _cost in costing.plugins]
    prefixes = {each.prefix for each in own if each.prefix}
    replaced = {key: each for key, each in installed.plugins.items() if each.prefix in prefixes}
    # PATH may itself lie in the user's folder.
    files = {(snapshot.scope.root / each.path).resolve() for each in snapshot.focused}
    others = [
        each
        for each in installed.focused
        if each.plugin not in replaced and (installed.scope.root / each.path).resolve() not in files
    ]
    theirs = cost_up(installed, others, whole=False)
    settings = _over(host_settings(installed), host_settings(snapshot))
    mine, rest = ([_limited(each.component, settings) for each in side.listing.entries] for side in (costing, theirs))
    return Beside(
        snapshot=installed,
        plugins=theirs.plugins,
        replaced=list(replaced.values()),
        total=add_up((costing.total, theirs.total)),
        listing=build_listing([*mine, *rest], snapshot.settings, settings),
        own_entries=sum(map(is_listed, mine)),
    )


def _over(user: HostSettings, project: HostSettings) -> HostSettings:
    """What a project sets beats what the user does."""
    defaults = asdict(HostSettings())
    return replace(user, **{key: value for key, value in asdict(project).items() if value != defaults[key]})


def _limited(component: Component, settings: HostSettings) -> Component:
    """The component as the joint settings list it. Overrides do not reach a plugin's skills."""
    override = component.override
    if component.host_name == component.name:
        override = settings.skill_overrides.get(component.name, override)
    return replace(component, description_limit=settings.description_characters, override=override)
