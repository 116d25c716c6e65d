"""Running the rules."""

from collections.abc import Iterable, Iterator
from operator import attrgetter

from msgspec.structs import replace

from tuiapp.core.checks import invocation, loading, manifests, reading
from tuiapp.core.checks.advice import check_advice
from tuiapp.core.checks.calls import check_calls
from tuiapp.core.checks.catalog import RULES
from tuiapp.core.checks.chains import check_chains
from tuiapp.core.checks.declarations import check_declaration
from tuiapp.core.checks.frontmatter import check_frontmatter
from tuiapp.core.checks.hooks import check_hooks
from tuiapp.core.checks.ignores import check_ignored_rules, path_filter
from tuiapp.core.checks.keys import check_keys
from tuiapp.core.checks.link_faults import check_imports
from tuiapp.core.checks.links import check_links
from tuiapp.core.checks.substitutions import check_substitutions
from tuiapp.core.checks.surroundings import Surroundings
from tuiapp.core.checks.tools import check_tools
from tuiapp.core.checks.workflows import check_workflows
from tuiapp.core.discovery.declarations import frontmatter_declaration
from tuiapp.core.model.calls import Call
from tuiapp.core.model.component import Component
from tuiapp.core.model.finding import SEVERITIES, Finding
from tuiapp.core.model.layout import Layout, Plugin
from tuiapp.core.model.snapshot import Snapshot, grouped

_PLACE = attrgetter("path", "line", "rule", "subject")


def check_layout(layout: Layout, around: Surroundings) -> tuple[Finding, ...]:
    """Manifests, marketplaces, hooks and servers. Runs again when the layout or a name changes."""
    tree = around.tree
    members = grouped((each for each in around.components.values() if each.is_markdown), attrgetter("plugin"))
    found = [
        *reading.check_search(tree),
        *reading.check_installs(tree),
        *check_ignored_rules(around.settings, tree.scope, RULES),
    ]
    for marketplace in layout.marketplaces:
        found += manifests.check_marketplace(marketplace)
    found += manifests.check_stray_marketplaces(layout, tree)
    for plugin in layout.plugins:
        for finding in _of_plugin(plugin, members, around):
            owner = around.components.get(finding.component or "")
            found.append(replace(finding, plugin=owner.plugin if owner else plugin.id))
    return _told_apart(found)


def _of_plugin(plugin: Plugin, members: dict[str, list[Component]], around: Surroundings) -> Iterator[Finding]:
    yield from manifests.check_plugin(plugin, around.tree)
    yield from loading.check_places(plugin, members.get(plugin.id, []), around)
    yield from loading.check_hollow_plugin(plugin, members)
    yield from reading.check_symlinks(plugin, around.tree)
    for declaration in plugin.declarations:
        yield from check_declaration(declaration, plugin, around)


def check_component(component: Component, calls: tuple[Call, ...], around: Surroundings) -> tuple[Finding, ...]:
    """One skill, agent or command. Runs again when one of its files is saved."""
    found = _of_component(component, calls, around)
    return _told_apart(
        replace(each, component=each.component or component.id, plugin=component.plugin) for each in found
    )


def _of_component(component: Component, calls: tuple[Call, ...], around: Surroundings) -> Iterator[Finding]:
    plugin = around.plugins[component.plugin]
    yield from reading.check_read_problems(component)
    if loading.is_fragment(component) or any(each.path == component.path for each in component.read_problems):
        return
    yield from check_frontmatter(component, plugin)
    yield from check_keys(component, plugin)
    yield from invocation.check_invocable(component, plugin)
    yield from check_tools(component, plugin)
    if hooks := frontmatter_declaration(component, plugin):
        yield from check_hooks(hooks, plugin, around)
    yield from check_calls(component, calls, around)
    yield from check_substitutions(component, plugin, around.tree)
    yield from check_links(component, plugin, around.tree)
    if component.kind == "skill":
        yield from check_workflows(component)
    yield from check_advice(component)


def check_whole(snapshot: Snapshot) -> tuple[Finding, ...]:
    """What rests on many bodies, such as chains. Runs on every save, so it must be cheap."""
    return (*check_chains(snapshot), *invocation.check_shadows(snapshot), *check_imports(snapshot))


def settle(findings: Iterable[Finding], snapshot: Snapshot) -> tuple[Finding, ...]:
    """Without the ignored ones, worst first."""
    settings = snapshot.settings
    kept = [each for each in findings if each.rule not in settings.ignore_rules]
    if settings.ignore_paths:
        is_ignored = path_filter(settings, snapshot.scope)
        kept = [each for each in kept if not is_ignored(each.path)]
    kept.sort(key=_PLACE)
    return tuple([each for severity in SEVERITIES for each in kept if each.severity == severity])


def _told_apart(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Each finding once, and a number on the subject of those that would share an identity."""
    counts: dict[tuple[str, str, str], int] = {}
    kept: dict[tuple[str, int, str], Finding] = {}
    for each in findings:
        if (place := (each.path, each.line, each.message)) not in kept:
            count = counts[each.identity] = counts.get(each.identity, 0) + 1
            kept[place] = each if count == 1 else replace(each, subject=f"{each.subject} #{count}")
    return tuple(kept.values())
