"""Running the rules."""

from collections.abc import Iterable, Iterator
from itertools import chain
from operator import attrgetter

from msgspec.structs import replace

from tuiapp.core.base.settings import Settings
from tuiapp.core.checks.budgets import over_budget
from tuiapp.core.checks.catalog import RULES
from tuiapp.core.checks.dismissals import check_stale, read_dismissals, split_dismissed
from tuiapp.core.checks.fixes import with_fix_of
from tuiapp.core.checks.ignores import check_ignored_rules, path_filter
from tuiapp.core.checks.rule import CheckContext
from tuiapp.core.checks.rules.body.advice import check_advice
from tuiapp.core.checks.rules.body.link_faults import check_imports
from tuiapp.core.checks.rules.body.links import check_links
from tuiapp.core.checks.rules.body.substitutions import check_substitutions
from tuiapp.core.checks.rules.body.workflows import check_workflows
from tuiapp.core.checks.rules.body.writing import check_writing
from tuiapp.core.checks.rules.calls.chains import check_chains
from tuiapp.core.checks.rules.calls.corrections import check_corrections
from tuiapp.core.checks.rules.calls.targets import check_calls
from tuiapp.core.checks.rules.frontmatter.access import check_access
from tuiapp.core.checks.rules.frontmatter.block import check_frontmatter
from tuiapp.core.checks.rules.frontmatter.keys import check_keys
from tuiapp.core.checks.rules.frontmatter.tools import check_tools
from tuiapp.core.checks.rules.hooks.declarations import check_declaration
from tuiapp.core.checks.rules.hooks.handlers import check_hooks
from tuiapp.core.checks.rules.loading import invocation, reading, set_aside
from tuiapp.core.checks.rules.loading import places as loading
from tuiapp.core.checks.rules.manifests import manifests
from tuiapp.core.checks.rules.manifests.marketplaces import check_listing, check_marketplace_name
from tuiapp.core.checks.rules.manifests.parts import check_parts
from tuiapp.core.checks.rules.manifests.settings import check_settings
from tuiapp.core.checks.rules.portability import check_portability
from tuiapp.core.discovery.declarations import frontmatter_declaration
from tuiapp.core.files.memo import Noted, differing
from tuiapp.core.files.tree import FileTree
from tuiapp.core.model.calls import Call
from tuiapp.core.model.component import Component
from tuiapp.core.model.finding import SEVERITIES, Dismissal, Finding
from tuiapp.core.model.layout import Layout, Marketplace, Plugin
from tuiapp.core.model.snapshot import Snapshot, grouped

_PLACE = attrgetter("path", "line", "rule", "subject")


class Checker:
    """The findings of one layout. Those of a plugin or component last until something that they rest on changes."""

    def __init__(self, tree: FileTree, layout: Layout) -> None:
        self._tree = tree
        self._layout = layout
        self._of_layout: tuple[Finding, ...] = ()
        self._dismissals: tuple[Dismissal, ...] = ()
        self._of_components: dict[str, tuple[Finding, ...]] = {}

    def check(self, snapshot: Snapshot, edited: Iterable[str] | None, previous: Snapshot | None) -> Snapshot:
        """The snapshot with its findings. `edited` are the components whose bodies changed, if nothing else did."""
        memo = self._tree.memo
        plugins, components = Noted(snapshot.plugins, memo), Noted(snapshot.components, memo)
        context = CheckContext(self._tree, snapshot.settings, plugins, components)

        def check_component(component: Component, calls: tuple[Call, ...], _settings: Settings) -> tuple[Finding, ...]:
            memo.asked.update(component.files)
            return _check_component(component, calls, context)

        if edited is None:
            if previous:
                memo.forget(
                    differing(previous.plugins, snapshot.plugins) | differing(previous.components, snapshot.components)
                )
            self._of_layout, self._of_components = _check_layout(self._layout, context), {}
            self._dismissals = read_dismissals(self._tree, snapshot.settings)
        for key in snapshot.calls if edited is None else edited:
            inputs = snapshot.components[key], snapshot.calls[key], snapshot.settings
            self._of_components[key] = memo.get(key, check_component, *inputs)
        found = chain(self._of_layout, *self._of_components.values(), _check_whole(snapshot))
        standing, dismissed = split_dismissed(set_aside.temper(found, snapshot), self._dismissals)
        standing += check_stale(self._dismissals, dismissed, snapshot.scope)
        return replace(
            snapshot,
            dismissals=self._dismissals,
            findings=reported(standing, snapshot),
            dismissed=reported(dismissed, snapshot),
        )


def _check_layout(layout: Layout, context: CheckContext) -> tuple[Finding, ...]:
    """Manifests, marketplaces, hooks and servers. Runs again when the layout or a name changes."""
    tree = context.tree
    by_plugin = grouped(context.components.values(), attrgetter("plugin"))
    members = {key: [each for each in own if each.is_markdown] for key, own in by_plugin.items()}
    found = [
        *reading.check_search(tree),
        *reading.check_installs(tree),
        *set_aside.check_set_aside(layout, context),
        *check_ignored_rules(context.settings, tree.scope, RULES),
    ]
    for marketplace in layout.marketplaces:
        found += manifests.check_marketplace(marketplace)
        found += check_marketplace_name(marketplace)
    found += manifests.check_stray_marketplaces(layout, tree)

    def check_plugin(
        plugin: Plugin, own: list[Component], marketplace: Marketplace | None, _settings: Settings
    ) -> tuple[Finding, ...]:
        return (*_of_plugin(plugin, own, context), *check_listing(plugin, marketplace))

    marketplaces = {each.file.path: each for each in layout.marketplaces}
    for plugin in layout.plugins:
        inputs = plugin, by_plugin.get(plugin.id, []), marketplaces.get(plugin.marketplace or ""), context.settings
        kept = tree.memo.get(plugin.id, check_plugin, *inputs)
        for finding in chain(kept, loading.check_hollow_plugin(plugin, members)):
            owner = context.components.get(finding.component or "")
            found.append(replace(finding, plugin=owner.plugin if owner else plugin.id))
    return _deduplicate(found)


def _of_plugin(plugin: Plugin, own: list[Component], context: CheckContext) -> Iterator[Finding]:
    yield from manifests.check_plugin(plugin, context.tree)
    yield from check_parts(plugin, context)
    yield from reading.check_unread_parts(plugin, own)
    yield from check_settings(plugin, context)
    yield from loading.check_places(plugin, [each for each in own if each.is_markdown], context)
    yield from reading.check_symlinks(plugin, context.tree)
    for declaration in plugin.declarations:
        yield from check_declaration(declaration, plugin, context)


def _check_component(component: Component, calls: tuple[Call, ...], context: CheckContext) -> tuple[Finding, ...]:
    """One skill, agent or command. Runs again when one of its files is saved."""
    found = _of_component(component, calls, context)
    return _deduplicate(
        replace(each, component=each.component or component.id, plugin=component.plugin) for each in found
    )


def _of_component(component: Component, calls: tuple[Call, ...], context: CheckContext) -> Iterator[Finding]:
    plugin = set_aside.checked_as(component, context.plugins[component.plugin])
    yield from check_portability(component, context.plugins[component.plugin], context)
    yield from reading.check_read_problems(component)
    if loading.is_fragment(component) or any(each.path == component.path for each in component.read_problems):
        return
    yield from reading.check_long_lines(component, context.tree)
    yield from check_frontmatter(component, plugin)
    yield from check_keys(component, plugin, context.tree)
    yield from invocation.check_invocable(component, plugin)
    yield from check_tools(component, plugin)
    yield from check_access(component, context)
    if hooks := frontmatter_declaration(component, plugin):
        yield from check_hooks(hooks, plugin, context)
    yield from check_calls(component, calls, context)
    yield from check_substitutions(component, plugin, context.tree)
    yield from check_writing(component, context.tree)
    yield from check_links(component, plugin, context.tree)
    if component.kind == "skill":
        yield from check_workflows(component)
    yield from check_advice(component, context.tree)


def _check_whole(snapshot: Snapshot) -> tuple[Finding, ...]:
    """What rests on many bodies, such as chains. Runs on every save, so it must be cheap."""
    budgets = (finding for finding, _tokens in over_budget(snapshot))
    return (
        *budgets,
        *check_chains(snapshot),
        *check_corrections(snapshot),
        *invocation.check_shadows(snapshot),
        *check_imports(snapshot),
    )


def reported(findings: Iterable[Finding], snapshot: Snapshot) -> tuple[Finding, ...]:
    """Without the ignored ones, worst first."""
    settings = snapshot.settings
    kept = [each for each in findings if each.rule not in settings.ignore_rules]
    if settings.ignore_paths:
        is_ignored = path_filter(settings, snapshot.scope)
        kept = [each for each in kept if not is_ignored(each.path)]
    kept.sort(key=_PLACE)
    return tuple([each for severity in SEVERITIES for each in kept if each.severity == severity])


def _deduplicate(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Each finding once, and a number on the subject of those that would share an identity."""
    counts: dict[tuple[str, str, str], int] = {}
    kept: dict[tuple[str, int, str], Finding] = {}
    for each in findings:
        if (place := (each.path, each.line, each.message)) not in kept:
            count = counts[each.identity] = counts.get(each.identity, 0) + 1
            kept[place] = each if count == 1 else replace(each, subject=f"{each.subject} #{count}")
        else:
            kept[place] = with_fix_of(kept[place], each)
    return tuple(kept.values())
