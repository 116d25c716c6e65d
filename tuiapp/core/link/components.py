"""One component, from its site and its parsed files."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from operator import attrgetter

from msgspec.structs import replace

from tuiapp.core.base.text import one_line, printable
from tuiapp.core.facts.parsed import FileRole, Parsed
from tuiapp.core.files.tree import FileTree
from tuiapp.core.link.paths import page_finder
from tuiapp.core.model.component import Component, ReadProblem, Support
from tuiapp.core.model.data import Frontmatter, Node
from tuiapp.core.model.layout import Obstacle, Plugin, Site
from tuiapp.core.model.scope import is_within, parent
from tuiapp.core.model.snapshot import grouped
from tuiapp.core.model.workflow import Workflow

_WORKFLOW_FILE = re.compile(r"workflow\.yaml|workflows/[^/]+\.ya?ml")
_RETIRED = re.compile(
    r"\W*(?:this \w+ is )?(?:deprecated|retired|obsolete|superseded)(?: by| in favou?r|\s*[^\w\s]|$)", re.I
)


def files_to_read(site: Site, tree: FileTree) -> dict[str, FileRole]:
    assert site.kind in ("skill", "agent", "command")
    roles: dict[str, FileRole] = {site.path: site.kind}
    folder = parent(site.path)
    for path in site.files:
        if path.endswith(".md"):
            role: FileRole = "support"
        elif _WORKFLOW_FILE.fullmatch(path.removeprefix(f"{folder}/")):
            role = "workflow"
        else:
            continue
        if tree.within_boundary(path) or is_within(tree.real(path), tree.real(folder)):
            roles[path] = role
    return roles


def link_component(site: Site, plugin: Plugin, files: dict[str, Parsed]) -> Component:
    """`files` holds the parsed form of `files_to_read`."""
    own = files[site.path]
    folder = parent(site.path)
    workflows = {
        path.removeprefix(f"{folder}/"): parsed.workflow
        or Workflow(problem=parsed.problem, problem_line=parsed.problem_line)
        for path, parsed in files.items()
        if path != site.path and not path.endswith(".md")
    }
    sketch = sketch_component(site, plugin, own.frontmatter)
    return replace(
        sketch,
        description=sketch.description or own.facts.opening,
        obstacle=site.obstacle or _own_obstacle(site, plugin, own) or plugin.obstacle,
        facts=own.facts,
        phases=own.facts.phases,
        support=_support(site, files),
        workflows=workflows,
        read_problems=tuple(
            ReadProblem(path, parsed.problem_line, parsed.problem, parsed.past_limit)
            for path, parsed in files.items()
            if parsed.problem and (path == site.path or path.endswith(".md"))
        ),
    )


def sketch_component(site: Site, plugin: Plugin, frontmatter: Frontmatter) -> Component:
    """What the tree needs before any body is read."""
    name, settings = _name(site, plugin, frontmatter), plugin.host_settings
    description = one_line(frontmatter.text("description"))
    return Component(
        id=site.path,
        kind=site.kind,
        name=name,
        host_name=plugin.prefix + name,
        path=site.path,
        plugin=plugin.id,
        description=description,
        frontmatter=frontmatter,
        obstacle=site.obstacle or plugin.obstacle,
        files=site.files,
        retired=site.retired or frontmatter.flag("deprecated") or bool(_RETIRED.match(description)),
        override="on" if plugin.prefix or site.kind == "agent" else settings.skill_overrides.get(name, "on"),
        description_limit=settings.description_characters,
    )


def _name(site: Site, plugin: Plugin, frontmatter: Frontmatter) -> str:
    written = one_line(frontmatter.get("name").text)
    in_project = plugin.layout in ("project", "user") or plugin.deployed
    if site.kind == "command" or (site.kind == "skill" and in_project):
        written = ""
    group = "" if site.kind == "agent" and plugin.layout != "plugin" else site.group
    return printable(group + (written.removeprefix(plugin.prefix) or site.default_name))


def _own_obstacle(site: Site, plugin: Plugin, own: Parsed) -> Obstacle | None:
    if own.problem:
        return None if own.past_limit else Obstacle("unreadable", own.problem)
    if site.kind == "agent" and plugin.layout in ("project", "user"):
        lacking = [key for key in ("name", "description") if not own.frontmatter.text(key)]
        if lacking:
            return Obstacle("incomplete", f"an agent outside a plugin is skipped without {' and '.join(lacking)}")
    return None


def _support(site: Site, files: dict[str, Parsed]) -> tuple[Support, ...]:
    pages = [path for path in files if path != site.path and path.endswith(".md")]
    if not pages:
        return ()
    named = page_finder(parent(site.path), pages)
    own = files[site.path]
    waiting = [*(link.target for link in own.facts.links), *_texts(Node(1, own.frontmatter.fields))]
    referred: set[str] = set()
    while waiting:
        for path in named(waiting.pop()):
            if path not in referred:
                referred.add(path)
                waiting += (link.target for link in files[path].facts.links)
    return tuple(Support(path, files[path].facts, path in referred) for path in pages)


def _texts(node: Node) -> Iterator[str]:
    if isinstance(node.value, str):
        yield node.value
    elif isinstance(node.value, list | dict):
        for each in node.mapping.values() or (node.value if isinstance(node.value, list) else ()):
            yield from _texts(each)


def find_shadows(components: Collection[Component], plugins: dict[str, Plugin]) -> dict[str, Obstacle]:
    """Skills and commands share their names. In a plugin the command wins; in `.claude/`, the skill."""
    names = list(map(attrgetter("plugin", "host_name"), components))
    uses = Counter(names)
    shared = (each for each, name in zip(components, names, strict=True) if uses[name] > 1)
    loading = (each for each in shared if each.loads and each.is_markdown)
    shadows: dict[str, Obstacle] = {}
    for rivals in grouped(loading, lambda each: (each.plugin, each.kind == "agent", each.host_name)).values():
        if len(rivals) > 1:
            preferred = "command" if plugins[rivals[0].plugin].layout == "plugin" else "skill"
            winner, *hidden = sorted(rivals, key=lambda each: (each.kind != preferred, each.path))
            file = winner.path.removeprefix(f"{plugins[winner.plugin].path}/")
            # No remedy here: a command that reads the skill's file needs none, and only the checks see bodies.
            reason = f"the {winner.kind} {file} has the same name and runs in its place"
            shadows |= {each.id: Obstacle("shadowed", reason, winner.path) for each in hidden}
    return shadows
