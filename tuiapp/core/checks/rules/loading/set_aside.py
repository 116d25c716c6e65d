"""What is kept out of a plugin on purpose. It gets one word of advice, and raises no alarm."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from tuiapp.core.base import limits
from tuiapp.core.base.text import plural
from tuiapp.core.checks.rule import CheckContext, Rule, graded
from tuiapp.core.checks.rules.frontmatter.block import AGENT_SKIPPED, AGENT_UNDESCRIBED
from tuiapp.core.checks.rules.loading import invocation, places
from tuiapp.core.checks.rules.loading.reading import PAST_LIMIT
from tuiapp.core.checks.rules.portability import NOT_PORTABLE
from tuiapp.core.discovery.folder_names import is_shared_material, retiring_folder
from tuiapp.core.discovery.locate import config_folder
from tuiapp.core.link.paths import from_folder
from tuiapp.core.model.component import Component
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.layout import KIND_NOUNS, Layout, Plugin
from tuiapp.core.model.occurrence import location
from tuiapp.core.model.scope import is_within, join
from tuiapp.core.model.snapshot import Snapshot, grouped

STRAY_SKILL = Rule(
    "stray-skill",
    "advice",
    "Components outside the plugin's folders",
    "Skills, agents or commands lie in a folder that the host does not scan, such as a catalogue to install from, or "
    "the root of a marketplace that no entry names. If they should load, list them in the manifest.",
)
SET_ASIDE = Rule(
    "set-aside",
    "advice",
    "Files that are taken to be out of use on purpose",
    "Components in a folder such as `_archived/`, those for another host, samples and test data, and pages among the "
    "agents that others read raise no alarm. Commands and agents load from any subfolder, so to retire one, move it "
    "out of `commands/` or `agents/`.",
)
RULES = (STRAY_SKILL, SET_ASIDE)

_NOT_LOADED = ("too-deep", "flat", "misplaced", "in-manifest-folder", "not-in-manifest")
_ABOUT_PAGES = (AGENT_SKIPPED.id, AGENT_UNDESCRIBED.id)
_WHY_NOT_LOADED = frozenset(rule.id for rule in (*places.RULES, *invocation.RULES))


def check_set_aside(layout: Layout, context: CheckContext) -> Iterator[Finding]:
    """One finding for each folder and kind."""
    covers = context.tree.scope.covers

    def is_aside(each: Component) -> bool:
        home = context.plugins[each.plugin].path
        return each.set_aside or (each.retired and bool(retiring_folder(location(each), home, is_hidden=False)))

    aside = (each for each in context.components.values() if each.is_callable and is_aside(each))

    def place(each: Component) -> tuple[object, ...]:
        return each.plugin, each.kind, each.obstacle, _top(each, context.plugins[each.plugin])

    for group in grouped(aside, place).values():
        first = next((each for each in group if covers(each.path)), group[0])
        noun, several = KIND_NOUNS[first.kind], len(group) > 1
        what = f"{first.name} and {plural(len(group) - 1, f'other {noun}')}" if several else f"the {noun} {first.name}"
        if first.set_aside and first.obstacle:
            rule = STRAY_SKILL if first.obstacle.cause == "stray" else SET_ASIDE
            message = f"{what} {'do' if several else 'does'} not load: {first.obstacle.reason}"
        elif first.loads:
            rule, message = SET_ASIDE, f"{what} will still load from a subfolder; move it out of {first.kind}s/"
        else:
            continue
        yield replace(rule.at(first.path, 1, message), component=first.id, plugin=first.plugin)
    for top, paths in grouped(layout.samples, lambda path: path.partition("/")[0]).items():
        message = f"{plural(len(paths), 'file')} under {top}/ passed over as samples or test data; name one to check it"
        yield SET_ASIDE.at(paths[0], 1, message, "samples")
    for folder in context.tree.too_deep:
        message = f"its subfolders are not searched: they lie past the limit of {limits.FOLDER_DEPTH} folders deep"
        yield PAST_LIMIT.at(folder, 1, f"{message}; give a folder nearer to them", "depth")


def _top(component: Component, plugin: Plugin) -> str:
    return from_folder(component.path, plugin.path).partition("/")[0]


def checked_as(component: Component, plugin: Plugin) -> Plugin:
    """What the plugin does not load has no part in its root or its prefix."""
    return replace(plugin, layout="library") if component.set_aside else plugin


def temper(findings: Iterable[Finding], snapshot: Snapshot) -> Iterator[Finding]:
    """The findings, without alarms about what is set aside, and without fixes for the host's own copies of plugins."""
    fragments = _Fragments(snapshot)
    for each in findings:
        component, plugin = snapshot.components.get(each.component or ""), snapshot.plugins.get(each.plugin or "")
        if component and not component.is_markdown:  # a hook in frontmatter shares its file's fate
            component = snapshot.components.get(component.path, component)
        causes = {owner.obstacle.cause for owner in (component, plugin) if owner and owner.obstacle}
        if not (causes or each.fix or each.rule in _ABOUT_PAGES):
            yield each
            continue
        if each.rule in (SET_ASIDE.id, STRAY_SKILL.id, NOT_PORTABLE.id) or _is_named(component, snapshot):
            causes = set()
        if not causes.isdisjoint(("disabled", "retired")):
            continue
        if not causes.isdisjoint(("stray", "other-host")):
            each = replace(each, severity="advice", fix=None)
        elif each.rule not in _WHY_NOT_LOADED and not causes.isdisjoint(_NOT_LOADED) and _is_installed(plugin):
            each = graded(each, "advice")  # that it does not load is its one alarm
        elif each.rule in _ABOUT_PAGES and component and fragments.holds(component):
            effect = "the host still lists it as an agent" if component.loads else "the host rightly skips it"
            message = f"it is taken for a page that others read; {effect}"
            each = replace(each, rule=SET_ASIDE.id, severity="advice", message=message)
        if each.fix and any(_is_cached(file.path, plugin, snapshot) for file in each.fix.files):
            each = replace(each, fix=None)
        yield each


def _is_installed(plugin: Plugin | None) -> bool:
    """Whether the host loads it as it lies. A library's skills are copied elsewhere first."""
    return plugin is not None and plugin.layout != "library"


def _is_named(component: Component | None, snapshot: Snapshot) -> bool:
    """Whether the user gave this very component as PATH."""
    if not component or snapshot.scope.focus == ".":
        return False
    return is_within(snapshot.scope.focus, component.folder if component.kind == "skill" else component.path)


def _is_cached(path: str, plugin: Plugin | None, snapshot: Snapshot) -> bool:
    """Whether the file is in an installed copy of a plugin, which the next update overwrites."""
    if snapshot.scope.installed:
        return bool(plugin and plugin.layout == "plugin" and not is_within(plugin.path, "skills"))
    file = f"{snapshot.scope.root.as_posix()}/{path}"
    return "/plugins/cache/" in file and Path(file).is_relative_to(config_folder().resolve() / "plugins/cache")


class _Fragments:
    """Pages among the agents that have no frontmatter, and are there for components to read."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def holds(self, agent: Component) -> bool:
        if agent.frontmatter.state != "absent":
            return False
        base = join(self._snapshot.plugins[agent.plugin].path, "agents")
        if is_shared_material(agent.path, base):
            return True
        # One that is started by its name is meant as an agent, whoever reads it too.
        calls = self._snapshot.invocations_by_target.get(agent.id, ())
        if any(call.route not in ("read", "prompt-file") for call in calls):
            return False
        inside = from_folder(agent.path, self._snapshot.plugins[agent.plugin].path)
        return any(
            # One that the host lists counts as a page only if other agents read it.
            (reader.kind == "agent" or not agent.loads)
            and reader is not agent
            and (target.endswith(inside) or join(reader.folder, target) == agent.path)
            for reader, target in self._links.get(agent.path.rpartition("/")[2], ())
        )

    @cached_property
    def _links(self) -> dict[str, list[tuple[Component, str]]]:
        """Each component with each path that it points to, by the name of the file."""
        links = ((each, link.target) for each in self._snapshot.components.values() for link in each.facts.links)
        return grouped(links, lambda pair: pair[1].rpartition("/")[2])
