"""Which component, file or hook of a snapshot a transcript means."""

from collections import defaultdict

from tuiapp.core.link.names.index import fold
from tuiapp.core.model.calls import Call
from tuiapp.core.model.component import Component
from tuiapp.core.model.layout import Plugin
from tuiapp.core.model.scope import join
from tuiapp.core.model.snapshot import Snapshot, grouped
from tuiapp.features.usage.history import FileEvent, History, Name
from tuiapp.features.usage.transcript import HookError, Kind, digest


def kind_of(component: Component) -> Kind:
    return "agent" if component.kind == "agent" else "skill"


class Matcher:
    def __init__(self, snapshot: Snapshot, history: History) -> None:
        self._snapshot = snapshot
        focused = {each.id for each in snapshot.focused}
        markdown = (each for each in snapshot.components.values() if each.is_markdown)
        ranked = sorted(markdown, key=lambda each: (not each.loads, each.id not in focused, each.id))
        self._by_host_name = grouped(ranked, lambda each: (kind_of(each), fold(each.host_name)))
        self._by_last_name = grouped(ranked, lambda each: _last_name(each.name))
        self._by_folder = {self._on_disk(each.folder): each for each in ranked if each.kind == "skill"}
        projects = (each for each in snapshot.plugins.values() if each.layout == "project")
        homes = {each.id: self._on_disk(f"{each.path}/..") for each in projects}
        self._homes = {key: home for key, home in homes.items() if home in history.worked_in}
        self.by_name_alone = len(homes) > len(self._homes)
        """No transcript was made in some project, which may have moved. Its names then count wherever they ran."""
        self._known: dict[Name, Component | None] = {}
        self._installed: dict[int, str] | None = None
        self._calls: dict[str, list[Call]] | None = None
        self._hooks: dict[tuple[str, int], list[Component]] = defaultdict(list)
        for hook in (each for each in snapshot.components.values() if each.kind == "hook"):
            for spelling in self._hook_spellings(hook):
                self._hooks[hook.frontmatter.text("event"), digest(spelling)].append(hook)

    def component(self, name: Name | None) -> Component | None:
        """A plugin's component needs its prefix or its folder, since a personal skill may share its bare name."""
        if name and name not in self._known:
            namesakes = self._by_host_name.get((name.kind, fold(name.text)), ())
            here = (each for each in namesakes if self._could_run(each, name))
            self._known[name] = self._by_folder.get(name.folder) or next(here, None)
        return self._known[name] if name else None

    def meant_by(self, name: Name, caller: Component | None) -> Component | None:
        """For a name that the host did not know, the component that has it under another prefix or kind."""
        prefix = fold(name.text).partition(":")[0] if ":" in name.text else None
        rivals = [
            each
            for each in self._by_last_name.get(_last_name(name.text), ())
            if (caller and caller.plugin == each.plugin)
            or (prefix is None and kind_of(each) == name.kind)
            or prefix == fold(self._snapshot.plugins[each.plugin].name)
        ]
        return min(
            rivals,
            key=lambda each: (kind_of(each) != name.kind, not caller or caller.plugin != each.plugin),
            default=None,
        )

    def has_our_prefix(self, name: Name) -> bool:
        plugins = (self._snapshot.plugins[key] for key in self._snapshot.focused_by_plugin)
        return any(each.prefix and name.text.startswith(each.prefix) for each in plugins)

    def possible_lines(self, name: Name, caller: Component | None, meant: Component | None) -> tuple[Call, ...]:
        """The caller's lines that name it in any way; failing those, any call that is written just so."""
        written = fold(name.text)
        own = self._snapshot.calls.get(caller.id, ()) if caller else ()
        lines = [each for each in own if fold(each.name) == written or (meant and each.target == meant.id)]
        if self._calls is None:
            self._calls = grouped(self._snapshot.invocations, lambda call: fold(call.name))
        return tuple(sorted(lines, key=lambda each: fold(each.name) != written) or self._calls.get(written, ()))

    def file(self, event: FileEvent) -> str | None:
        if event.skill:
            skill = self.component(event.skill)
            paths = (skill.path, *skill.files) if skill else ()
            inner = (path for path in paths if skill and digest(_within(path, skill.folder)) == event.path)
            return next(inner, None)
        if self._installed is None:
            self._installed = {
                digest(f"{name}/{_within(path, plugin.path)}"): path
                for key, plugin in self._snapshot.plugins.items()
                for name in _installed_names(plugin)
                for each in self._snapshot.components_by_plugin.get(key, ())
                for path in (each.path, *each.files)
            }
        return self._installed.get(event.path)

    def hooks(self, error: HookError) -> list[Component]:
        found = (hook for command in error.commands for hook in self._hooks.get((error.event, command), ()))
        return list({each.id: each for each in found}.values())

    def _could_run(self, component: Component, name: Name) -> bool:
        """A project's own components load only in that project."""
        home = self._homes.get(component.plugin)
        return home is None or not name.worked_in or home in name.worked_in

    def _on_disk(self, path: str) -> int:
        return digest(join(self._snapshot.scope.root.as_posix(), path))

    def _hook_spellings(self, hook: Component) -> set[str]:
        """The host records a hook's status message in place of its command, if it has one."""
        fields, root = hook.frontmatter, join(self._snapshot.scope.root.as_posix(), self._plugin_path(hook))
        whole = " ".join([fields.text("command"), *(each.text for each in fields.get("args").items)])
        written = {hook.description.strip(), whole, fields.text("statusMessage")} - {""}
        return written | {each.replace("${CLAUDE_PLUGIN_ROOT}", root) for each in written}

    def _plugin_path(self, component: Component) -> str:
        return self._snapshot.plugins[component.plugin].path


def _last_name(name: str) -> str:
    return fold(name).rpartition(":")[2]


def _within(path: str, folder: str) -> str:
    return path.removeprefix(f"{folder}/")


def _installed_names(plugin: Plugin) -> set[str]:
    """The host names an installed plugin's folder after its entry in the marketplace."""
    return {plugin.name, plugin.entry.get("name").text if plugin.entry else plugin.name} if plugin.prefix else set()
