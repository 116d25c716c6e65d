"""A plugin's language servers, monitors, channels and options."""

from collections.abc import Iterator

from tuiapp.core.checks.rule import CheckContext, Rule, key_of, value_of
from tuiapp.core.checks.rules.frontmatter.tools import own_servers
from tuiapp.core.checks.rules.hooks.scripts import Launch, check_direct_call, check_shell_command
from tuiapp.core.checks.rules.manifests.manifests import INVALID_JSON
from tuiapp.core.checks.rules.manifests.marketplaces import manifests_of
from tuiapp.core.checks.wording import brief, listed, meant
from tuiapp.core.discovery.manifest_shapes import shape_faults
from tuiapp.core.discovery.manifests import load_json
from tuiapp.core.files.tree import FileTree
from tuiapp.core.host.manifests import CHANNEL_TYPES, LANGUAGE_SERVER_TYPES, MONITOR_TYPES, OPTION_TYPES, Types
from tuiapp.core.model.data import Node
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.layout import JsonFile, Plugin
from tuiapp.core.model.scope import is_within, join

PART_SHAPE = Rule(
    "part-shape",
    "error",
    "A language server, monitor or channel that does not start",
    "A language server needs `command` and `extensionToLanguage`, whose keys start with a dot. Monitors are a list, "
    "and each needs `name`, `command` and `description`; `when` is `always` or `on-skill-invoke:SKILL`. A channel's "
    "`server` is a key of the plugin's own MCP servers.",
)
REFUSED_KEY = Rule(
    "refused-key",
    "warning",
    "An unknown key where the host takes none",
    "In a `userConfig` option, a channel, a language server and a monitor, the host refuses a key that it does not "
    "know. Remove it, unless it is newer than Skillscape.",
)
RULES = (PART_SHAPE, REFUSED_KEY)


def check_parts(plugin: Plugin, context: CheckContext) -> Iterator[Finding]:
    if plugin.layout != "plugin":
        return
    tree, manifests = context.tree, manifests_of(plugin)
    for path, manifest in manifests:
        yield from _options(path, manifest)
        for channel in manifest.get("channels").items:
            yield from _channel(path, channel, plugin, manifests)
    declared = [(path, item) for path, manifest in manifests for item in manifest.get("lspServers").items]
    for file in _files(tree, plugin, [("", Node(1, ".lsp.json")), *declared]):
        yield from _language_servers(file, plugin, tree)
    monitors = ((path, manifest.get("experimental").get("monitors")) for path, manifest in manifests)
    declared = [(path, node) for path, node in monitors if node.value is not None]
    for path, node in declared:
        if node.text and not tree.kind(join(plugin.path, node.text)):
            yield PART_SHAPE.at(path, node, f"no monitor starts: {brief(node.text)} does not exist; mend the path")
    for file in _files(tree, plugin, declared or [("", Node(1, "monitors/monitors.json"))]):
        yield from _monitors(file, plugin, context)


def _files(tree: FileTree, plugin: Plugin, declared: list[tuple[str, Node]]) -> Iterator[JsonFile]:
    """Each value is a path from the plugin's root, or stands inline."""
    for source, node in declared:
        path = join(plugin.path, node.text)
        if not isinstance(node.value, str):
            yield JsonFile(source, node)
        elif is_within(path, plugin.path) and tree.kind(path) == "file" and tree.within_boundary(path):
            yield load_json(tree, path)


def _unknown_keys(path: str, entry: Node, known: Types, what: str) -> Iterator[Finding]:
    for key, node in entry.mapping.items():
        if key not in known:
            remedy = f'write "{right}"' if (right := meant(key, tuple(known))) else "remove it, unless it is new"
            message = f'{what} has the unknown key "{brief(key)}", and the host refuses unknown keys there; {remedy}'
            yield REFUSED_KEY.at(path, key_of(node), message, f"{what} {key}")


def _entry(file: JsonFile, entry: Node, types: Types, required: tuple[str, ...], what: str) -> Iterator[Finding]:
    for fault in shape_faults(file, entry, types, required, what):
        message = f"{what} does not start: {fault.message.replace(f' in {what}', '')}"
        yield PART_SHAPE.at(fault.path, fault.node, message + "; add it" * (fault.kind == "required"), fault.subject)
    yield from _unknown_keys(file.path, entry, types, what)


def _options(path: str, owner: Node) -> Iterator[Finding]:
    for name, option in owner.get("userConfig").mapping.items():
        yield from _unknown_keys(path, option, OPTION_TYPES, f"the userConfig option {brief(name)}")


def _channel(path: str, channel: Node, plugin: Plugin, manifests: list[tuple[str, Node]]) -> Iterator[Finding]:
    server, servers = channel.get("server"), own_servers(plugin)
    yield from _unknown_keys(path, channel, CHANNEL_TYPES, "a channel")
    yield from _options(path, channel)
    listed_files = (item.text for _path, manifest in manifests for item in manifest.get("mcpServers").items)
    is_unread = any(each.problem for each in plugin.declarations) or any(
        each and not each.endswith(".json") for each in listed_files
    )
    if server.text and server.text not in servers and not is_unread:
        remedy = f"use {listed(servers, 'or')}" if servers else "declare it in .mcp.json"
        message = f"the channel binds to nothing: {brief(server.text)} is not one of the plugin's MCP servers; {remedy}"
        yield PART_SHAPE.at(path, server, message, f"channel {server.text}")


def _language_servers(file: JsonFile, plugin: Plugin, tree: FileTree) -> Iterator[Finding]:
    path, root = file.path, file.root
    if file.problem:
        yield INVALID_JSON.at(path, root.line, f"its language servers do not start: {file.problem}")
    elif not isinstance(root.value, dict) or root.get("command").text or "lspServers" in root.mapping:
        message = 'no language server starts: write an object keyed by name, without a wrapper, as in {"go": {...}}'
        yield PART_SHAPE.at(path, root, message, "language servers")
    else:
        for name, server in root.mapping.items():
            what = f"the language server {brief(name)}"
            yield from _entry(file, server, LANGUAGE_SERVER_TYPES, ("command", "extensionToLanguage"), what)
            for extension, node in server.get("extensionToLanguage").mapping.items():
                if not extension.startswith("."):
                    right = f".{brief(extension).lstrip('*.')}"
                    message = f"{what} does not start: a key of extensionToLanguage starts with a dot; write {right}"
                    yield PART_SHAPE.at(path, key_of(node), message, f"{what} {extension}")
            if (command := server.get("command")).text:
                arguments = [each.text for each in server.get("args").items]
                yield from check_direct_call(Launch(what, path, command, plugin, tree), command.text, arguments)


def _monitors(file: JsonFile, plugin: Plugin, context: CheckContext) -> Iterator[Finding]:
    path, root = file.path, file.root
    if file.problem:
        yield INVALID_JSON.at(path, root.line, f"its monitors do not start: {file.problem}")
    elif not isinstance(root.value, list):
        message = 'no monitor starts: write a list (array), without a wrapper, as in [{"name": ..., "command": ...}]'
        yield PART_SHAPE.at(path, root, message, "monitors")
    else:
        for monitor in root.value:
            what = f"the monitor {brief(monitor.get('name').text)}".strip()
            yield from _entry(file, monitor, MONITOR_TYPES, ("name", "command", "description"), what)
            if why := _why_never_due(monitor.get("when").text, plugin, context):
                yield PART_SHAPE.at(path, value_of(monitor, "when"), f"{what} never starts: {why}", f"{what} when")
            command = monitor.get("command")
            yield from check_shell_command(Launch(what, path, command, plugin, context.tree), command.text)


def _why_never_due(when: str, plugin: Plugin, context: CheckContext) -> str:
    trigger, _, skill = when.partition(":")
    if when in ("", "always"):
        return ""
    if trigger != "on-skill-invoke" or not skill:
        return f'"when" is invalid as {brief(when)}; write always or on-skill-invoke:SKILL'
    own = (each for each in context.components.values() if each.plugin == plugin.id and each.kind != "agent")
    if any(skill in (each.name, each.host_name, each.folder.rpartition("/")[2]) for each in own):
        return ""
    return f'the skill {brief(skill)} in "when" does not exist in this plugin; add it or mend the name'
