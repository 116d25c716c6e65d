"""MCP servers, wherever they are declared."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from tuiapp.core.checks.rule import Rule, key_of, value_of
from tuiapp.core.checks.rules.hooks.scripts import Launch, check_direct_call, check_shell_options, check_variables
from tuiapp.core.checks.rules.hooks.variables import WRONG_VARIABLE
from tuiapp.core.checks.rules.loading.invocation import RESERVED_NAME
from tuiapp.core.checks.wording import brief, meant
from tuiapp.core.discovery.declarations import declared_items, declared_map
from tuiapp.core.files.tree import FileTree
from tuiapp.core.host.manifests import REMOTE_SERVER_TYPES, RESERVED_SERVERS
from tuiapp.core.model.data import Node
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.layout import Declaration, Plugin

SERVER_SHAPE = Rule(
    "server-shape",
    "error",
    "An MCP server in the wrong shape",
    '`.mcp.json` is `{"mcpServers": {NAME: SERVER}}`; only a plugin may leave the wrapper off. A local server has '
    "`command`, a list of `args` and an `env` of strings. A remote one has `url` and a `type` of `http`, `sse` or "
    "`ws`: `url` without `type` fails.",
)
RULES = (SERVER_SHAPE,)

_WITHOUT_BRACES = re.compile(r"\$([A-Z][A-Z0-9]*_[A-Z0-9_]+)")


def check_servers(declaration: Declaration, plugin: Plugin, tree: FileTree) -> Iterator[Finding]:
    path, node, servers = declaration.path, declaration.node, declared_map(declaration)
    if not isinstance(servers.value, dict):
        yield SERVER_SHAPE.at(path, servers, 'no server loads: "mcpServers" must be an object keyed by name')
        return
    if servers is node and (problem := _wrapper_problem(node, plugin)):
        yield SERVER_SHAPE.at(path, node, f"no server loads: {problem}", "wrapper")
        return
    for item in declared_items(declaration):
        launch = Launch(f"the MCP server {brief(item.key)}", path, item.node.get("command"), plugin, tree)
        yield from (replace(finding, component=item.id) for finding in _server(launch, item.key, item.node))


def _wrapper_problem(node: Node, plugin: Plugin) -> str:
    for key, value in node.mapping.items():
        holds_servers = any(each.mapping.keys() & {"command", "url"} for each in value.mapping.values())
        if holds_servers and not value.mapping.keys() & {"command", "url"}:
            return f'the wrapper key must be "mcpServers", not "{brief(key)}"'
    if node.mapping.keys() & {"command", "url"} and (node.get("command").text or node.get("url").text):
        return 'the server needs a name, as in {"mcpServers": {"NAME": {...}}}'
    if node.mapping and plugin.layout != "plugin":
        return 'outside a plugin, the top-level "mcpServers" wrapper is required'
    return ""


def _server(launch: Launch, key: str, server: Node) -> Iterator[Finding]:
    if key in RESERVED_SERVERS:
        message = f"{launch.what} is skipped: the name is reserved for a built-in server; rename it"
        yield RESERVED_NAME.at(launch.path, key_of(server), message, key)
    helper = server.get("headersHelper")
    yield from check_shell_options(replace(launch, place=helper), helper.text)
    for field, problem in _shape_problems(server):
        here = replace(launch, place=value_of(server, field))
        yield here.finding(SERVER_SHAPE, f"{launch.what} does not start: {problem}", field)
    command, arguments = server.get("command").text, [each.text for each in server.get("args").items]
    settings = [
        server.get("url").text,
        *(v.text for key in ("env", "headers") for v in server.get(key).mapping.values()),
    ]
    yield from check_variables(launch, " ".join(settings))
    has_shell = command.rpartition("/")[2] in ("sh", "bash", "zsh") or "docker" in command
    for name in dict.fromkeys(
        _WITHOUT_BRACES.findall(" ".join(settings if has_shell else [command, *arguments, *settings]))
    ):
        message = f"${name} is not expanded in {launch.what}; write it with braces, ${{{name}}}"
        yield launch.finding(WRONG_VARIABLE, message, name)
    if command:
        yield from check_direct_call(launch, command, arguments, server.get("cwd").text)


def _shape_problems(server: Node) -> Iterator[tuple[str, str]]:
    kind, fields = server.get("type").text, server.mapping
    if kind in REMOTE_SERVER_TYPES:
        if not isinstance(server.get("url").value, str):
            yield "url", f'a server of type {kind} needs "url", and it is missing'
    elif kind not in ("", "stdio"):
        if fields.keys() & {"command", "url"} or meant(kind, REMOTE_SERVER_TYPES):
            yield "type", f'the type "{brief(kind)}" is invalid; use stdio, http, sse or ws'
    elif "url" in fields and "command" not in fields:
        yield "url", '"url" without a remote "type" fails; add "type": "http" (or sse or ws)'
    elif not server.get("command").text:
        yield "command", 'it needs "command" as a string, or else "type" and "url"; they are missing'
    arguments = server.get("args")
    if "args" in fields and not (isinstance(arguments.value, list) and _all_text(arguments.value)):
        yield "args", '"args" must be a list (array) of strings'
    for key in ("env", "headers"):
        values = server.get(key).value
        if key in fields and not (isinstance(values, dict) and _all_text(list(values.values()))):
            yield key, f'"{key}" must be an object whose values are strings'


def _all_text(nodes: list[Node]) -> bool:
    return all(isinstance(node.value, str) for node in nodes)
