"""Components that the host does not find."""

from collections.abc import Iterator

from msgspec.structs import replace

from tuiapp.core.base.text import plural
from tuiapp.core.checks.rule import CheckContext, Rule
from tuiapp.core.checks.rules.install_steps import if_loaded_as_plugin
from tuiapp.core.link.paths import from_folder, is_declared
from tuiapp.core.model.component import Component
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.layout import Cause, Plugin
from tuiapp.core.model.scope import join, parent
from tuiapp.core.model.snapshot import grouped

MISPLACED = Rule(
    "misplaced",
    "error",
    "A file where the host does not look",
    "A plugin's `skills/`, `commands/`, `agents/`, `hooks/hooks.json` and `.mcp.json` sit at the plugin root, beside "
    "`.claude-plugin/` and never in it. Only `plugin.json` and `marketplace.json` go inside. A project keeps its hooks "
    "in `.claude/settings.json` and its servers in `.mcp.json`. Anything else is skipped without a word. Move the "
    "file, or list its path in the manifest.",
)
TOO_DEEP = Rule(
    "too-deep",
    "error",
    "A skill nested too deep",
    "Skills are found one level deep, as `skills/NAME/SKILL.md`. A skill in a category folder is skipped. Move it up, "
    "or in a plugin list the category under `skills` in `plugin.json`. Where the manifest picks nested skills one by "
    "one, a category that it leaves out gets advice.",
)
FLAT_SKILL = Rule(
    "flat-skill",
    "error",
    "A skill without a folder of its own",
    "A skill is a folder with a `SKILL.md` in it. A Markdown file directly in `skills/` is skipped. Move it to "
    "`skills/NAME/SKILL.md`.",
)
MISNAMED = Rule(
    "misnamed",
    "error",
    "A file with the wrong name",
    "A skill's file is named exactly `SKILL.md`, and agents and commands end in `.md`. `skill.md` works on a disk that "
    "ignores letter case and is skipped on Linux. In `.claude/skills`, the folder name `synced` is reserved. "
    "Rename the file or folder.",
)
NOT_IN_MANIFEST = Rule(
    "not-in-manifest",
    "warning",
    "A component that the manifest leaves out",
    "An `agents` or `commands` list in the manifest replaces the default folder, so files that it leaves out do not "
    "load. The same holds for `skills` in a marketplace entry whose source is the marketplace root. Add the file to "
    "the list, or drop the list. Files without frontmatter are taken to be left out on purpose.",
)
NESTED_LIBRARY = Rule(
    "nested-library",
    "advice",
    "A library that needs flattening",
    "A library may sort its skills into folders, but the host finds skills one level deep, so a plain copy into a "
    "skills folder loads none of the nested ones. `skillscape deploy` makes a flat copy.",
)
RULES = (MISPLACED, TOO_DEEP, FLAT_SKILL, MISNAMED, NOT_IN_MANIFEST, NESTED_LIBRARY)

_BY_CAUSE: dict[Cause, Rule] = {
    "in-manifest-folder": MISPLACED,
    "misplaced": MISPLACED,
    "too-deep": TOO_DEEP,
    "flat": FLAT_SKILL,
    "misnamed": MISNAMED,
    "reserved": MISNAMED,
    "not-in-manifest": NOT_IN_MANIFEST,
}


def is_fragment(component: Component) -> bool:
    """Whether it is a page that others read, kept out of the manifest on purpose."""
    left_out = component.obstacle is not None and component.obstacle.cause == "not-in-manifest"
    return left_out and component.frontmatter.state == "absent"


def check_places(plugin: Plugin, members: list[Component], context: CheckContext) -> Iterator[Finding]:
    """One finding for each cause: a misplaced folder is one, however much it holds."""
    if plugin.parts:
        members = [*members, *(each for part in plugin.parts if (each := context.components.get(part.path)))]
    blocked = [each for each in members if each.obstacle and each.obstacle.cause in _BY_CAUSE and not is_fragment(each)]
    if plugin.obstacle and plugin.obstacle.cause == "broken-manifest":  # what a refused manifest lists is not known
        blocked = [each for each in blocked if each.obstacle and each.obstacle.cause != "not-in-manifest"]
    skills = [each for each in members if each.kind == "skill"]
    # With no manifest, skills that all lie in categories are a collection to pick from.
    is_library = plugin.layout == "library" or (
        plugin.layout == "plugin"
        and not is_declared(plugin)
        and len(skills) > 1
        and not any(each.loads for each in skills)
    )
    for (rule, place), group in grouped(blocked, lambda each: _cause(each, plugin, is_library)).items():
        first = next((each for each in group if context.tree.scope.covers(each.path)), group[0])
        assert first.obstacle
        what = f"the {first.kind} {first.name} does not load"
        if rule is NESTED_LIBRARY:
            what = f"{plural(len(group), 'nested skill')} would not load from a plain copy"
        elif len(group) > 1:
            what = f"{first.name} and {plural(len(group) - 1, f'other {first.kind}')} in {place}/ do not load"
        found = [replace(rule.at(first.path, 1, f"{what}: {first.obstacle.reason}"), component=first.id)]
        # An installer picks the folders, but a file keeps its name.
        yield from found if rule in (FLAT_SKILL, MISNAMED) else if_loaded_as_plugin(found, plugin, context.tree)


def _cause(component: Component, plugin: Plugin, is_library: bool) -> tuple[Rule, str]:
    """The rule, and the folder or file that one move would mend."""
    assert component.obstacle
    rule = _BY_CAUSE[component.obstacle.cause]
    inside = from_folder(component.path, plugin.path)
    if rule is TOO_DEEP:
        return (NESTED_LIBRARY, ".") if is_library else (rule, parent(parent(inside)))
    if rule is not MISPLACED:
        return rule, inside
    top = "/".join(inside.split("/")[: 2 if inside.startswith(".claude-plugin/") else 1])
    return rule, top


def check_hollow_plugin(plugin: Plugin, members: dict[str, list[Component]]) -> Iterator[Finding]:
    """A plugin whose only components are in a `.claude/` folder, which is not installed with it."""
    if plugin.manifest and not members.get(plugin.id) and not plugin.declarations and not plugin.parts:
        for first in members.get(join(plugin.path, ".claude"), [])[:1]:
            if not plugin.manifest.root.mapping.keys() & {"lspServers", "outputStyles", "dependencies"}:
                message = (
                    f"the plugin {plugin.name} installs empty: its components are in the wrong folder, .claude/, "
                    f"which loads only in this project; move {first.kind}s/ to the plugin root"
                )
                yield replace(MISPLACED.at(first.path, 1, message, "empty plugin"), component=first.id)
