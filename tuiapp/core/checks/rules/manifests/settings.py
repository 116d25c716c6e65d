"""The host's settings in a plugin or project, and the frontmatter of rules and output styles."""

import re
from collections.abc import Iterator

from tuiapp.core.base.errors import Unreadable
from tuiapp.core.checks.rule import CheckContext, Rule, graded, key_of
from tuiapp.core.checks.rules.frontmatter.keys import IGNORED_KEY, MISSPELT_KEY
from tuiapp.core.checks.rules.frontmatter.permissions import DEAD_PERMISSION, why_dead
from tuiapp.core.checks.rules.install_steps import if_loaded_as_plugin
from tuiapp.core.checks.rules.manifests.manifests import INVALID_JSON
from tuiapp.core.checks.wording import brief, listed, meant, squashed
from tuiapp.core.files.tree import FileTree
from tuiapp.core.host.built_ins import BUILT_IN_AGENTS
from tuiapp.core.host.frontmatter import OUTPUT_STYLE_KEYS
from tuiapp.core.host.manifests import PLUGIN_SETTINGS, SKILL_OVERRIDES, USER_SETTINGS
from tuiapp.core.host.tools import KNOWN_TOOLS
from tuiapp.core.link.main_thread import settings_files
from tuiapp.core.link.paths import is_declared
from tuiapp.core.model.data import Node
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.layout import JsonFile, Plugin
from tuiapp.core.model.scope import join

IGNORED_SETTING = Rule(
    "ignored-setting",
    "warning",
    "A setting that has no effect",
    "Of a plugin's settings only `agent` and `subagentStatusLine` count, and `agent` must name an agent. "
    "`skillOverrides` takes `on`, `name-only`, `user-invocable-only` or `off`, and does not reach a plugin's skills. "
    "`skillListingBudgetFraction` is a fraction, so 2% is 0.02. `claudeMdExcludes` is matched against absolute paths.",
)
RULES = (IGNORED_SETTING,)

_OTHER_EDITORS_SCOPES = ("globs", "glob", "applyto", "appliesto", "path", "paths", "files", "filepatterns")
_STRONGER_LISTS = {"allow": ("deny", "ask"), "ask": ("deny",), "deny": ()}


def check_settings(plugin: Plugin, context: CheckContext) -> Iterator[Finding]:
    in_project = plugin.layout in ("project", "user")
    if not in_project and not is_declared(plugin):
        return
    for file in settings_files(plugin, context.tree):
        yield from _main_agent(file, plugin, context)
        if in_project:
            yield from _permissions(file)
            yield from _listing(file, context)
        elif file.problem:
            yield INVALID_JSON.at(file.path, file.root.line, f"the plugin's settings do not load: {file.problem}")
        elif ignored := [key for key in file.root.mapping if key in USER_SETTINGS]:
            message = (
                f"the host ignores {listed(ignored)} in a plugin's settings, where only {listed(PLUGIN_SETTINGS)} "
                "count; have users add it to their own settings"
            )
            finding = IGNORED_SETTING.at(file.path, key_of(file.root.get(ignored[0])), message, "plugin")
            yield from if_loaded_as_plugin([finding], plugin, context.tree)
    yield from _output_styles(plugin, context.tree)
    if in_project:
        yield from _rules(plugin, context.tree)


def _main_agent(file: JsonFile, plugin: Plugin, context: CheckContext) -> Iterator[Finding]:
    """A project may name an agent that the user has, so there only a near miss is sure."""
    if not (name := (node := file.root.get("agent")).text):
        return
    agents = [each for each in context.components.values() if each.kind == "agent"]
    known = (*sorted(BUILT_IN_AGENTS), *(spelling for each in agents for spelling in (each.name, each.host_name)))
    if squashed(name) in map(squashed, known) or (":" in name and not name.startswith(f"{plugin.name}:")):
        return
    if (right := meant(name, known)) or plugin.layout == "plugin":
        remedy = f"did you mean {right}?" if right else "add it or mend the name"
        message = f"the agent {brief(name)} does not exist, so it cannot be the main thread; {remedy}"
        yield IGNORED_SETTING.at(file.path, node, message, "agent")


def _permissions(file: JsonFile) -> Iterator[Finding]:
    permissions = file.root.get("permissions")
    rules = {key: {each.text for each in permissions.get(key).items} for key in _STRONGER_LISTS}
    for key, stronger in _STRONGER_LISTS.items():
        for node in permissions.get(key).items:
            rule, tool = node.text, node.text.partition("(")[0]
            why = why_dead(rule, rules[key])
            if tool not in KNOWN_TOOLS and (right := meant(tool, KNOWN_TOOLS)):
                why = f"never matches: tool names are exact and case-sensitive; write {right}"
            elif winner := next((each for each in stronger if rule and rules[each] & {rule, tool}), None):
                why = f"has no effect: {winner} covers it too, and {winner} beats {key}; remove one of the two"
            if why:
                finding = DEAD_PERMISSION.at(file.path, node, f"the {key} rule {brief(rule)} {why}", f"{key} {rule}")
                is_spare = key == "allow" and _is_approved(tool, permissions.get("defaultMode").text)
                yield graded(finding, "advice") if is_spare else finding


def _is_approved(tool: str, mode: str) -> bool:
    return mode == "bypassPermissions" or (mode == "acceptEdits" and bool(re.match(r"\w*Edit|Write", tool)))


def _listing(file: JsonFile, context: CheckContext) -> Iterator[Finding]:
    root, path = file.root, file.path
    enabled = {key.partition("@")[0] for key in root.get("enabledPlugins").mapping}
    plugins = enabled | {each.name for each in context.plugins.values() if is_declared(each)}
    for name, node in root.get("skillOverrides").mapping.items():
        if node.text not in SKILL_OVERRIDES:
            message = f"skillOverrides has an invalid value for {brief(name)}; use {listed(SKILL_OVERRIDES, 'or')}"
            yield IGNORED_SETTING.at(path, node, message, name)
        elif ":" in name and name.partition(":")[0] in plugins:
            message = f"skillOverrides has no effect on {brief(name)}, a plugin's skill; turn the plugin off instead"
            yield IGNORED_SETTING.at(path, key_of(node), message, name)
    fraction = root.get("skillListingBudgetFraction")
    if isinstance(fraction.value, str) or (isinstance(fraction.value, int | float) and not 0 < fraction.value <= 1):
        message = "skillListingBudgetFraction is invalid: it is a number above 0 and up to 1, so write 0.02 for 2%"
        yield IGNORED_SETTING.at(path, fraction, message, "fraction")
    for node in root.get("claudeMdExcludes").items:
        if re.match(r"[\w.-]+(?:/|$)", node.text):
            right = f"**/{brief(node.text).removeprefix('./')}"
            message = f"{brief(node.text)} never matches, as claudeMdExcludes tests absolute paths; write {right}"
            yield IGNORED_SETTING.at(path, node, message, node.text)


def _fields_below(tree: FileTree, folder: str) -> Iterator[tuple[str, dict[str, Node]]]:
    for path in tree.files_below(folder):
        if path.endswith(".md") and tree.peek(path):
            from tuiapp.core.syntax.frontmatter import read_frontmatter  # YAML is slow to import

            try:
                yield path, read_frontmatter(tree.text(path)).fields
            except Unreadable:
                continue


def _rules(plugin: Plugin, tree: FileTree) -> Iterator[Finding]:
    for path, fields in _fields_below(tree, join(plugin.path, "rules")):
        always = fields.get("alwaysApply", Node(1, None)).text == "true"
        for key, node in fields.items() if "paths" not in fields and not always else ():
            if squashed(key) in _OTHER_EDITORS_SCOPES and any(each.text.strip("*/") for each in node.items):
                message = f"{key} is ignored in a rule, so it always loads, in every conversation; write paths"
                yield IGNORED_KEY.at(path, key_of(node), message, key)


def _output_styles(plugin: Plugin, tree: FileTree) -> Iterator[Finding]:
    for path, fields in _fields_below(tree, join(plugin.path, "output-styles")):
        for key, node in fields.items():
            if key not in OUTPUT_STYLE_KEYS and (right := meant(key, OUTPUT_STYLE_KEYS)) and right not in fields:
                yield MISSPELT_KEY.at(path, key_of(node), f"the key {key} is ignored; the host reads {right}", key)
