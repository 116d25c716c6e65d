"""Skeletons of plugins, skills, agents and commands."""

import json
import posixpath
from collections.abc import Iterator

from msgspec.structs import replace

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.checks.wording import meant
from tuiapp.core.files.reader import Reader
from tuiapp.core.host.paths import MANIFEST, SKILL_FILE
from tuiapp.core.model.data import Node
from tuiapp.core.model.edit import Edit, FileEdit, Replacement
from tuiapp.core.model.facts import Link
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.layout import Plugin
from tuiapp.core.model.scope import is_within, join, parent
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.core.model.span import Span
from tuiapp.ide.links import lines_of
from tuiapp.ide.names import require_free, require_valid

_SKELETONS = {
    "skill": """---
name: {name}
description: Carries out the {words} task step by step. Use when the user asks for {words}.
---

# {title}

## Step 1: Gather what is needed

Read the request, and the files that it concerns.

## Step 2: Do the work

Make the change, and check the result.

## Step 3: Report

Tell the user what was done and what is left.
""",
    "agent": """---
name: {name}
description: Works on its own as a {words} and reports back. Use when a task needs a {words}.
tools: Read, Grep, Glob
---

Do the one task that you are given. Read what it concerns before you judge.

Reply with what you found, and the file and line of each point.
""",
    "command": """---
description: Carries out the {words} task for what the user names. Use when the user asks for {words}.
argument-hint: "[subject]"
---

Do the task for: $ARGUMENTS

Tell the user what was done.
""",
}
KINDS = ("plugin", *_SKELETONS)


def new_plugin(snapshot: Snapshot, name: str) -> Edit:
    """A plugin in a folder of its name, listed in the marketplace if the root is one."""
    require_valid(name)
    scope, reader = snapshot.scope, Reader(snapshot.scope)
    marketplace = next((each for each in snapshot.marketplaces if each.path == "."), None)
    listed = marketplace.file.root.get("plugins") if marketplace else Node(1, None)
    if name in (
        *(each.name for each in snapshot.plugins.values() if each.manifest),
        *(each.get("name").text for each in listed.items),
    ):
        raise SkillscapeError(f"the name '{name}' is taken by a plugin here")
    if not marketplace and reader.mode(MANIFEST):
        raise SkillscapeError(f"{scope.root} is a plugin already; give a folder outside it")
    folder = join(scope.base, name)
    if marketplace and scope.base == ".":
        siblings = [parent(each.path) for each in snapshot.plugins.values() if each.entry and each.path != "."]
        folder = join(max(siblings, key=siblings.count, default="plugins"), name)
    elif scope.base == "." and scope.root.name == name:
        folder = "."
    elif reader.scan(folder).files or reader.scan(folder).folders:
        raise SkillscapeError(f"the name is taken: {scope.shown(folder)} exists already")
    description = f"Skills, agents and commands for {name.replace('-', ' ')}."
    manifest = json.dumps({"name": name, "version": "0.1.0", "description": description}, indent=2, ensure_ascii=False)
    files = [FileEdit(join(folder, MANIFEST), content=f"{manifest}\n".encode())]
    if marketplace:
        if not isinstance(listed.value, list):
            raise SkillscapeError(f"{scope.shown(marketplace.file.path)} has no list of plugins to add it to")
        root = marketplace.file.root.get("metadata").get("pluginRoot").text
        source = posixpath.relpath(folder, root) if root else f"./{folder}"
        entry = {"name": name, "source": source, "description": description}
        files.append(_appended(snapshot, marketplace.file.path, listed, entry))
    return Edit(f"Create plugin {name}", tuple(files))


def new_component(snapshot: Snapshot, kind: str, name: str, plugin_id: str | None = None) -> Edit:
    """A skill, agent or command in a plugin: by default, the one at PATH. Its own file comes first in the edit."""
    plugin = snapshot.plugins[plugin_id] if plugin_id else _plugin_at(snapshot)
    *groups, last = (
        name.removeprefix(plugin.prefix).split(":") if kind == "command" else [name.removeprefix(plugin.prefix)]
    )
    for each in (*groups, last):
        require_valid(each)
    require_free(snapshot, plugin.id, kind, ":".join((*groups, last)))
    folder = plugin.path if plugin.layout == "library" and kind == "skill" else join(plugin.path, f"{kind}s")
    place = join(folder, "/".join((*groups, last if kind == "skill" else f"{last}.md")))
    path = join(place, SKILL_FILE) if kind == "skill" else place
    if Reader(snapshot.scope).mode(path):
        raise SkillscapeError(f"the name is taken: {snapshot.scope.shown(path)} exists already")
    words = last.replace("-", " ")
    text = _SKELETONS[kind].format(name=last, words=words, title=words.capitalize())
    files = (FileEdit(path, content=text.encode()), *_registered(snapshot, plugin, kind, place, last))
    return Edit(f"Create {kind} {last}", files)


def create_missing(snapshot: Snapshot, finding: Finding) -> Edit | None:
    """The edit that creates the component or the page which a finding misses, or mends a link to a near name."""
    component = snapshot.components.get(finding.component or "")
    if not component:
        return None

    def is_meant(name: str, span: Span) -> bool:
        return span.line == finding.line and (name in finding.subject or name in finding.message)

    for call in snapshot.calls.get(component.id, ()):
        if call.status == "missing" and call.source == finding.path and is_meant(call.name, call.span):
            prefix = call.name.partition(":")[0]
            plugin = next((each.id for each in snapshot.plugins.values() if each.prefix == f"{prefix}:"), None)
            kind = call.wanted if call.wanted in _SKELETONS else "skill"
            try:
                return new_component(snapshot, kind, call.name, plugin or component.plugin)
            except SkillscapeError:
                return None
    for path, facts in component.documents():
        for link in facts.links if path == finding.path else ():
            if is_meant(link.target, link.span) and not snapshot.occurrences.resolve(path, link.target):
                return _new_page(snapshot, snapshot.plugins[component.plugin], component.folder, path, link)
    return None


def _new_page(snapshot: Snapshot, plugin: Plugin, folder: str, source: str, link: Link) -> Edit | None:
    written, base = link.target, parent(source) if link.form == "link" else folder
    for variable, home in (("${CLAUDE_SKILL_DIR}/", folder), ("${CLAUDE_PLUGIN_ROOT}/", plugin.path)):
        if written.startswith(variable):
            written, base = written.removeprefix(variable), home
    path = join(base, written)
    if not path.endswith(".md") or not is_within(path, plugin.path) or written[0] in "$~{":
        return None
    reader = Reader(snapshot.scope)
    if reader.mode(path) or path.endswith(SKILL_FILE):
        return None
    name = path.rpartition("/")[2]
    if near := meant(name, reader.scan(parent(path)).files):  # a stub would only hide the slip
        span = replace(link.span, column=max(1, link.span.end_column - len(name)))
        return Edit(f"Link to {near}", (FileEdit(source, (Replacement(span, name, near),)),))
    title = name.removesuffix(".md").replace("-", " ").replace("_", " ").capitalize()
    return Edit(f"Create {snapshot.scope.shown(path)}", (FileEdit(path, content=f"# {title}\n".encode()),))


def _plugin_at(snapshot: Snapshot) -> Plugin:
    scope, plugins = snapshot.scope, list(snapshot.plugins.values())
    around = [each for each in plugins if is_within(scope.focus, each.path)]
    nearest = max((len(each.path) for each in around), default=0)
    found = [each for each in around if len(each.path) == nearest] or [
        each for each in plugins if scope.covers(each.path)
    ]
    if len(found) > 1:
        names = ", ".join(scope.shown(each.path) for each in found[:8])
        raise SkillscapeError(f"there are {len(found)} plugins here; give the folder of one: {names}")
    if found:
        return found[0]
    # An empty project or a bare folder has nothing yet to be recognised by.
    if scope.root.name != ".claude" and Reader(scope).mode(".claude"):
        return Plugin(id=".claude", name="", path=".claude", layout="project")
    return Plugin(id=".", name="", path=".", layout="project")


def _registered(snapshot: Snapshot, plugin: Plugin, kind: str, place: str, name: str) -> Iterator[FileEdit]:
    """Its entry in the manifest, or else in the marketplace, if that lists its kind and does not cover it yet."""
    sources = [(plugin.manifest.path, plugin.manifest.root)] if plugin.manifest else []
    sources += [(plugin.marketplace, plugin.entry)] if plugin.marketplace and plugin.entry else []
    lists = [(path, node) for path, root in sources if (node := root.get(f"{kind}s")).value is not None]
    listed = [join(plugin.path, item.text) for _path, node in lists for item in node.items if item.text]
    is_covered = parent(place) in listed if kind == "skill" else any(is_within(place, each) for each in listed)
    if lists and not is_covered and place not in listed:
        path, node = lists[0]
        written = f"./{posixpath.relpath(place, plugin.path)}"
        yield _appended(snapshot, path, node, {name: {"source": written}} if isinstance(node.value, dict) else written)


def _appended(snapshot: Snapshot, path: str, node: Node, value: object) -> FileEdit:
    """The value added to a JSON list or map, laid out like its last item. A single text becomes a list."""
    assert node.span
    lines, span = lines_of(snapshot, path), node.span
    items = list(node.mapping.values()) if isinstance(node.value, dict) else node.items
    is_tall = bool(items) and items[-1].line != span.line
    text = json.dumps(value, ensure_ascii=False, indent=2 if is_tall and not node.mapping else None)
    text = text[1:-1] if isinstance(node.value, dict) else text
    if not isinstance(node.value, list | dict):
        old = lines[span.line - 1][span.column - 1 : span.end_column - 1]
        return FileEdit(path, (Replacement(span, old, f"[{old}, {text}]"),))
    last = items[-1].span if items else None
    line, column = (last.end_line, last.end_column) if last else (span.line, span.column + 1)
    if is_tall:
        above = lines[items[-1].line - 1]
        text = f"\n{text}".replace("\n", "\n" + above[: len(above) - len(above.lstrip())])
    text = f",{'' if is_tall else ' '}{text}" if items else text
    return FileEdit(
        path, (Replacement(Span(line, column, line, column), "", text),), read=Reader(snapshot.scope).content(path)
    )
