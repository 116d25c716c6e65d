"""What a marketplace and its plugins must agree on: its name, versions and dependencies."""

import re
from collections.abc import Iterator

from tuiapp.core.checks.rule import Rule, key_of
from tuiapp.core.checks.rules.loading.invocation import RESERVED_NAME
from tuiapp.core.checks.wording import brief, meant
from tuiapp.core.discovery.declarations import declared_map
from tuiapp.core.host.manifests import ANTHROPICS_MARKETPLACES, REFUSED_MARKETPLACES
from tuiapp.core.model.data import Node
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.layout import Marketplace, Plugin

VERSION_IGNORED = Rule(
    "version-ignored",
    "warning",
    "A version that users never get",
    "The `version` in `plugin.json` wins over that of the marketplace's entry, and users get an update only when it "
    "changes. Raise it there, or keep the version in one place.",
)
MISSING_DEPENDENCY = Rule(
    "missing-dependency",
    "error",
    "A dependency that cannot be installed",
    "`dependencies` names other plugins, not programs or packages. A bare name is sought in the same marketplace, and "
    "another marketplace must be in `allowCrossMarketplaceDependenciesOn`. Without it, the plugin does not load.",
)
HOOKS_REPLACED = Rule(
    "hooks-replaced",
    "warning",
    "A plugin's hooks that its marketplace entry replaces",
    "An entry adds its components to those of `plugin.json`, but its hooks replace the plugin's own for each event "
    "that it names. Keep the hooks of one event in one place.",
)
RULES = (VERSION_IGNORED, HOOKS_REPLACED, MISSING_DEPENDENCY)

_IMITATION = re.compile(r"official.*(?:claude|anthropic)|(?:claude|anthropic).*official|^claudeai-")
_ANTHROPIC = re.compile(r"^anthropic(?:,? (?:pbc|inc)\.?)?$|@anthropic\.com$|github\.com/anthropics\b", re.IGNORECASE)
_PROGRAM = re.compile(r"(?:python[\d.]*|node(?:js)?|npm|npx|pip3?|jq|bash|curl)$|[\w.-]+ ?[<>=~]=")


def check_marketplace_name(marketplace: Marketplace) -> Iterator[Finding]:
    """Where it is hosted is not in its files, so its owner tells whether it is Anthropic's."""
    root, name = marketplace.file.root, marketplace.name.lower()
    is_anthropics = any(_ANTHROPIC.search(each.text) for each in root.get("owner").mapping.values())
    if not name.isascii():
        why = "is not ASCII"
    elif name in REFUSED_MARKETPLACES:
        why = "is reserved by the host"
    elif not is_anthropics and (name in ANTHROPICS_MARKETPLACES or _IMITATION.search(name.replace("unofficial", ""))):
        why = "is reserved for Anthropic's official marketplaces"
    else:
        return
    message = f"the name {brief(marketplace.name)} {why}, so nobody can add the marketplace; rename it"
    yield RESERVED_NAME.at(marketplace.file.path, root.get("name"), message, "marketplace")


def check_listing(plugin: Plugin, marketplace: Marketplace | None) -> Iterator[Finding]:
    if plugin.manifest and plugin.marketplace and plugin.entry:
        own, listed = plugin.manifest.root.get("version"), plugin.entry.get("version")
        if own.text and _numbers(listed.text) > _numbers(own.text):
            message = (
                f"the version {brief(listed.text)} of {plugin.name} is ignored: plugin.json says {brief(own.text)} and "
                "wins, so users get no update; raise it there"
            )
            yield VERSION_IGNORED.at(plugin.marketplace, listed, message, plugin.name)
        yield from _replaced_hooks(plugin, plugin.marketplace)
    for path, manifest in manifests_of(plugin):
        for each in manifest.get("dependencies").items if isinstance(manifest.get("dependencies").value, list) else ():
            written = each.text or each.get("name").text
            if written and (why := _why_missing(written, each.get("marketplace").text, marketplace)):
                message = f"{plugin.name} does not load: its dependency {brief(written)} {why}"
                yield MISSING_DEPENDENCY.at(path, each, message, f"{plugin.name} {written}")


def _replaced_hooks(plugin: Plugin, marketplace: str) -> Iterator[Finding]:
    declared = [(each.path, declared_map(each).mapping) for each in plugin.declarations if each.kind == "hook"]
    own = {event: node.plain() for path, events in declared if path != marketplace for event, node in events.items()}
    for event, node in (item for path, events in declared if path == marketplace for item in events.items()):
        groups, kept = own.get(event), [each.plain() for each in node.items]
        if isinstance(groups, list) and any(each not in kept for each in groups):
            message = f"the entry's {event} hooks replace those of {plugin.name}, which never run; merge the two"
            yield HOOKS_REPLACED.at(marketplace, key_of(node), message, f"{plugin.name} {event}")


def manifests_of(plugin: Plugin) -> list[tuple[str, Node]]:
    """Its plugin.json and its marketplace entry, each with the path of its file."""
    found = [(plugin.manifest.path, plugin.manifest.root)] if plugin.manifest else []
    return found + ([(plugin.marketplace, plugin.entry)] if plugin.marketplace and plugin.entry else [])


def _numbers(version: str) -> list[int]:
    return [int(each) for each in re.findall(r"\d{1,9}", re.split("[-+]", version)[0])]


def _why_missing(written: str, elsewhere: str, marketplace: Marketplace | None) -> str:
    name, _, suffix = written.partition("@")
    elsewhere = elsewhere or (suffix.partition("@")[0] if suffix[:1].isalpha() else "")
    if not marketplace:
        is_program = not elsewhere and _PROGRAM.match(name)
        return "is a program or package, and dependencies names plugins; remove it" if is_program else ""
    root = marketplace.file.root
    if elsewhere and elsewhere != marketplace.name:
        if elsewhere in (each.text for each in root.get("allowCrossMarketplaceDependenciesOn").items):
            return ""
        return f"is in another marketplace; add {brief(elsewhere)} to allowCrossMarketplaceDependenciesOn"
    names = tuple(each.get("name").text for each in root.get("plugins").items)
    if name in names:
        return ""
    remedy = f"did you mean {right}?" if (right := meant(name, names)) else "list only plugins there, not programs"
    return f"is not a plugin of the marketplace {marketplace.name}; {remedy}"
