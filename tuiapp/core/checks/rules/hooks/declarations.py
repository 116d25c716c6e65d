"""What hooks and MCP servers have in common: a declaration may be unreadable, or in the wrong place."""

from collections.abc import Iterator

from msgspec.structs import replace

from tuiapp.core.checks.rule import CheckContext
from tuiapp.core.checks.rules.hooks.handlers import check_hooks
from tuiapp.core.checks.rules.hooks.servers import check_servers
from tuiapp.core.checks.rules.install_steps import if_loaded_as_plugin
from tuiapp.core.checks.rules.loading.places import MISPLACED
from tuiapp.core.checks.rules.manifests.manifests import INVALID_JSON
from tuiapp.core.discovery.declarations import declared_items
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.layout import Declaration, Plugin


def check_declaration(declaration: Declaration, plugin: Plugin, context: CheckContext) -> Iterator[Finding]:
    lost = f"its {'hooks' if declaration.kind == 'hook' else 'MCP servers'} do not load"
    if declaration.obstacle:
        first = next((item.id for item in declared_items(declaration)), None)
        message = f"{lost}: {declaration.obstacle.reason}"
        finding = MISPLACED.at(declaration.path, declaration.node.line, message, declaration.kind)
        yield from if_loaded_as_plugin([replace(finding, component=first)], plugin, context.tree)
    elif declaration.problem:
        yield INVALID_JSON.at(declaration.path, declaration.node.line, f"{lost}: {declaration.problem}")
    elif declaration.kind == "hook":
        yield from check_hooks(declaration, plugin, context)
    else:
        yield from check_servers(declaration, plugin, context.tree)
