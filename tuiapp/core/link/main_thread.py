"""The agent that a plugin's or project's settings make the main thread."""

from collections.abc import Collection, Iterable

from tuiapp.core.discovery.manifests import load_json
from tuiapp.core.files.tree import FileTree
from tuiapp.core.model.component import Component
from tuiapp.core.model.layout import JsonFile, Plugin
from tuiapp.core.model.scope import join


def settings_files(plugin: Plugin, tree: FileTree) -> list[JsonFile]:
    """The host's settings of a plugin or project. A later one beats an earlier one."""
    found = []
    if plugin.manifest and (inline := plugin.manifest.root.get("settings")).mapping:
        found.append(JsonFile(plugin.manifest.path, inline))
    names = {"plugin": ("settings.json",), "library": ()}.get(plugin.layout, ("settings.json", "settings.local.json"))
    paths = (join(plugin.path, name) for name in names)
    return found + [load_json(tree, path) for path in paths if tree.kind(path) == "file" and tree.within_boundary(path)]


def main_agents(plugins: Iterable[Plugin], tree: FileTree) -> set[tuple[str, str]]:
    """Each `agent` setting that counts, with the id of the plugin or project that makes it."""

    def main_agent(plugin: Plugin) -> str:
        names = (file.root.get("agent").text for file in reversed(settings_files(plugin, tree)))
        return next(filter(None, names), "")

    return {(each.id, name) for each in plugins if (name := tree.memo.get(each.id, main_agent, each))}


def is_main_thread(component: Component, chosen: Collection[tuple[str, str]]) -> bool:
    """A name with a plugin's prefix may come from any settings, and a bare name only from the agent's own."""
    if not chosen or component.kind != "agent":
        return False
    return any(
        (plugin, name) == (component.plugin, component.name) or (":" in name and name == component.host_name)
        for plugin, name in chosen
    )
