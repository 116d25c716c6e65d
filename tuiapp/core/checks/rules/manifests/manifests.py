"""Manifests and marketplaces."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from tuiapp.core.checks.fixes import rename_key, rewrite
from tuiapp.core.checks.rule import Rule, key_of
from tuiapp.core.checks.rules.install_steps import if_loaded_as_plugin
from tuiapp.core.checks.rules.loading.places import MISPLACED
from tuiapp.core.checks.wording import meant
from tuiapp.core.discovery.folder_names import is_sample
from tuiapp.core.discovery.manifests import load_json
from tuiapp.core.files.tree import FileTree, child
from tuiapp.core.host.manifests import ENTRY_TYPES, MANIFEST_TYPES, PATH_KEYS
from tuiapp.core.host.paths import DEFAULT_FILES, MANIFEST, MARKETPLACE
from tuiapp.core.model.data import Node
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.layout import Fault, Layout, Marketplace, Plugin
from tuiapp.core.model.scope import join, parent

INVALID_JSON = Rule(
    "invalid-json",
    "error",
    "JSON that cannot be read",
    "Bad JSON in `plugin.json` stops the plugin, and in `marketplace.json` the whole marketplace. A hooks, settings or "
    "MCP file loses its own contents. JSON allows no comments and no comma after the last item.",
)
MANIFEST_SHAPE = Rule(
    "manifest-shape",
    "error",
    "A manifest with a missing key or a wrong type",
    "A manifest needs `name`, without spaces, `@`, `:` or slashes. A marketplace needs `name`, `owner` and `plugins`, "
    "and each entry a `source` and a `name` of its own. A known key of the wrong type, such as `author` as text, stops "
    'the plugin from loading. So does `"strict": false` in an entry that lists components for a plugin that has its '
    "own `plugin.json`. Each `userConfig` option needs `title`, `description` and a `type` of `string`, `number`, "
    "`boolean`, `directory` or `file`.",
)
MANIFEST_PATH = Rule(
    "manifest-path",
    "error",
    "A manifest path that the host refuses",
    "Each path in a manifest or marketplace starts with `./`, exists, and stays inside the plugin. It starts at the "
    "folder that holds `.claude-plugin/`. `agents` takes `.md` files and no folders; `skills` takes folders.",
)
MANIFEST_KEY = Rule(
    "manifest-key",
    "warning",
    "A misspelt manifest key",
    "The host drops keys that it does not know, so the components under a misspelt key, such as `mcp_servers`, never "
    "load. Rename the key.",
)
HOOKS_TWICE = Rule(
    "hooks-twice",
    "error",
    "A hooks file loaded twice",
    "`hooks/hooks.json` is loaded by default. Naming it under `hooks` as well, or naming another file twice, gives a "
    "duplicate-file error at load (seen up to Claude Code 2.1.259). List only further hooks files.",
)
NOT_IN_MARKETPLACE = Rule(
    "not-in-marketplace",
    "warning",
    "A plugin that its marketplace leaves out",
    "Only the plugins that `marketplace.json` lists can be installed from it. Add an entry with `name` and `source`. "
    "Examples and templates are left in peace.",
)
PLUGIN_CLAUDE_MD = Rule(
    "plugin-claude-md",
    "warning",
    "Instructions in a plugin's CLAUDE.md",
    "A `CLAUDE.md` in a plugin is never loaded for the plugin's users. Put the instructions in a skill, or print them "
    "from a `SessionStart` hook. A file that reads as notes for the plugin's own developers is left in peace.",
)
RULES = (INVALID_JSON, MANIFEST_SHAPE, MANIFEST_PATH, MANIFEST_KEY, HOOKS_TWICE, NOT_IN_MARKETPLACE, PLUGIN_CLAUDE_MD)

_SAMPLE_NAME = re.compile(r"(?:^|[-_])(?:example|sample|template)(?:$|[-_])")
_MISTAKEN_FOLDERS = (".claude", "claude-plugin", ".claude_plugin", ".claude-plugins")
_KEYS_THAT_LOAD = (*PATH_KEYS, "userConfig", "dependencies")
_DEVELOPERS_NOTES = re.compile(
    rb"contribut|repo\b|repositor|pull request|develop|codebase|architect|guidance|maintain|\btests?\b|\bplugin|^\s*@"
    rb"|\.md\b",
    re.IGNORECASE | re.MULTILINE,
)


def check_marketplace(marketplace: Marketplace) -> Iterator[Finding]:
    yield from (_from_fault(fault, "marketplace") for fault in marketplace.faults)


def check_plugin(plugin: Plugin, tree: FileTree) -> Iterator[Finding]:
    if plugin.layout == "plugin":
        yield from if_loaded_as_plugin(_faults(plugin, tree), plugin, tree)


def _faults(plugin: Plugin, tree: FileTree) -> Iterator[Finding]:
    yield from (_from_fault(fault, "plugin") for fault in plugin.faults)
    if plugin.manifest:
        yield from _misspelt_keys(plugin.manifest.path, plugin.manifest.root, MANIFEST_TYPES)
        yield from _hooks_twice(plugin.manifest.path, plugin.manifest.root, plugin, tree)
    if plugin.marketplace and plugin.entry:
        yield from _misspelt_keys(plugin.marketplace, plugin.entry, ENTRY_TYPES)
    yield from _stray_manifests(plugin, tree)
    yield from _unlisted(plugin)
    notes = child(plugin.path, "CLAUDE.md")
    if plugin.manifest and tree.kind(notes) and (text := tree.peek(notes)) and not _DEVELOPERS_NOTES.search(text):
        message = "a plugin's CLAUDE.md is not loaded, so its users never get these instructions; put them in a skill"
        yield PLUGIN_CLAUDE_MD.at(notes, 1, message)


def _unlisted(plugin: Plugin) -> Iterator[Finding]:
    obstacle = plugin.obstacle
    if not obstacle or obstacle.cause != "not-in-marketplace" or _SAMPLE_NAME.search(plugin.name):
        return
    if not is_sample(child(plugin.path, MANIFEST), parent(parent(obstacle.other))):
        message = f"{plugin.name} cannot be installed: it is not listed in marketplace.json; add an entry for it"
        if plugin.manifest:
            yield NOT_IN_MARKETPLACE.at(plugin.manifest.path, 1, message, plugin.name)
        else:  # nothing shows that it is ready to publish
            yield replace(NOT_IN_MARKETPLACE.at(obstacle.other, 1, message, plugin.name), severity="advice")


def _from_fault(fault: Fault, whole: str) -> Finding:
    if fault.kind == "json":
        return INVALID_JSON.at(fault.path, fault.node.line, f"the {whole} does not load: {fault.message}")
    fix = None
    if fault.kind == "bare":
        fix = rewrite(f"Write ./{fault.subject}", fault.path, fault.node.span, fault.subject, f"./{fault.subject}")
    rule = MANIFEST_PATH if fault.kind in ("bare", "missing", "outside", "folder") else MANIFEST_SHAPE
    message = fault.message
    if fault.kind == "required" and " is missing" in message:
        message += f", so the {whole} does not load; add it"
    return rule.at(fault.path, fault.node, message, fault.subject, fix)


def _misspelt_keys(path: str, manifest: Node, known: dict[str, tuple[type, ...]]) -> Iterator[Finding]:
    for key, node in manifest.mapping.items():
        if key not in known and (right := "mcpServers" if key.lower() == "mcp" else meant(key, _KEYS_THAT_LOAD)):
            fix = rename_key(path, manifest.mapping, key, right, _KEYS_THAT_LOAD)
            message = f'the unknown key "{key}" is ignored, with all that it holds; the host reads "{right}"'
            yield MANIFEST_KEY.at(path, key_of(node), message, f"{manifest.get('name').text} {key}", fix)


def _hooks_twice(path: str, manifest: Node, plugin: Plugin, tree: FileTree) -> Iterator[Finding]:
    default = join(plugin.path, DEFAULT_FILES["hook"])
    seen = {default}
    for item in manifest.get("hooks").items:
        file = join(plugin.path, item.text)
        if item.text and file in seen and tree.kind(file):
            why = "it is loaded by default" if file == default else "it is listed already"
            message = f'{item.text} is loaded twice, which fails as a duplicate: {why}, so remove it from "hooks"'
            yield HOOKS_TWICE.at(path, item, message, item.text)
        seen.add(file)


def _stray_manifests(plugin: Plugin, tree: FileTree) -> Iterator[Finding]:
    """Beside a sound manifest, a stray one is most likely there for another host."""
    if not plugin.manifest and not plugin.entry:
        yield from _strays(tree, plugin.path, MANIFEST, "name")


def check_stray_marketplaces(layout: Layout, tree: FileTree) -> Iterator[Finding]:
    """Without a marketplace that the host reads, one at the root or in a plugin was meant to be it."""
    folders = [plugin.path for plugin in layout.plugins if plugin.layout == "plugin"]
    if folders and not layout.marketplaces and not tree.scope.installed:
        for folder in dict.fromkeys((".", *folders)):
            yield from _strays(tree, folder, MARKETPLACE, "plugins")


def _strays(tree: FileTree, folder: str, right: str, key: str) -> Iterator[Finding]:
    """The files that hold `key` and stand in for the one at `right`."""
    name = right.rpartition("/")[2]
    listing, inner = tree.listing(folder), tree.listing(join(folder, ".claude-plugin")).files
    if name in inner:
        return
    strays = [name] if name in listing.files else []
    strays += [f".claude-plugin/{each}" for each in inner if _stands_for(each, name)]
    strays += [f"{each}/{name}" for each in _MISTAKEN_FOLDERS if tree.kind(join(folder, each))]
    for stray in strays:
        if tree.kind(path := join(folder, stray)) == "file" and key in load_json(tree, path).root.mapping:
            message = f"{stray} is ignored: it is in the wrong place or misnamed; the host reads exactly {right}"
            yield MISPLACED.at(path, 1, message)


def _stands_for(written: str, name: str) -> bool:
    return bool(meant(written, (name,))) or (written, name) == ("manifest.json", "plugin.json")
