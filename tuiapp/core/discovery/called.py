"""The agents and commands in one plugin or project."""

from collections.abc import Container, Iterator, Sequence
from contextlib import suppress

from tuiapp.core.base.errors import Unreadable
from tuiapp.core.discovery.folder_names import is_sample, is_shared_material
from tuiapp.core.discovery.manifests import Listed
from tuiapp.core.discovery.sites import IN_MANIFEST_FOLDER, has_frontmatter, is_described
from tuiapp.core.files.tree import FileTree, child
from tuiapp.core.host.paths import SKILL_FILE
from tuiapp.core.model.layout import Kind, Obstacle, Plugin, Site
from tuiapp.core.model.scope import parent

_KINDS: dict[str, Kind] = {"agents": "agent", "commands": "command"}


class CalledFinder:
    def __init__(self, tree: FileTree, plugin: Plugin, folders: Sequence[str]) -> None:
        """`folders` are the plugin's own, without those of a plugin inside it."""
        self._tree = tree
        self._plugin = plugin
        self._folders = dict.fromkeys(folders)

    def sites(self, listed: Sequence[Listed] = (), replaced: Container[str] = ()) -> Iterator[Site]:
        """`replaced` are the manifest's keys, each of which stands in for its default folder."""
        tree, root = self._tree, self._plugin.path
        for key, kind in _KINDS.items():
            for each in (each for each in listed if each.key == key):
                tree.include(each.path)
                yield from self._below(kind, each.path, None)
                if tree.kind(each.path) == "file" and each.path.endswith(".md"):
                    yield Site(kind, each.path, self._plugin.id, each.name or each.path.rpartition("/")[2][:-3])
            left_out = Obstacle(
                "not-in-manifest", f'it is not listed under "{key}" in the manifest, which replaces {key}/; add it'
            )
            yield from self._below(kind, child(root, key), left_out if key in replaced else None)
            yield from self._below(kind, child(root, f".claude-plugin/{key}"), IN_MANIFEST_FOLDER)
            for name in tree.listing(root).folders:
                if name != key and name.lower() in (key, kind, f"sub{key}"):
                    reason = f"{name}/ is the wrong folder; rename it to {key}/, where the host looks"
                    sites = self._below(kind, child(root, name), Obstacle("misplaced", reason))
                    yield from (site for site in sites if has_frontmatter(tree, site.path))

    def strays(self, taken: Container[str]) -> Iterator[Site]:
        """What lies in other folders named agents or commands, outside skills and samples."""
        root = self._plugin.path
        for folder in self._folders:
            kind = _KINDS.get(folder.rpartition("/")[2])
            if kind and folder != root and parent(folder) != root and not is_sample(folder, root):
                obstacle = Obstacle(
                    "stray", f"the host looks in {kind}s/ at the plugin root, or where the manifest says"
                )
                for site in self._below(kind, folder, obstacle):
                    if site.path not in taken and not self._in_skill(site.path) and is_described(self._tree, site.path):
                        yield site

    def _in_skill(self, path: str) -> bool:
        while (path := parent(path)) not in (self._plugin.path, "."):
            if SKILL_FILE in self._tree.listing(path).files:
                return True
        return False

    def _below(self, kind: Kind, folder: str, obstacle: Obstacle | None) -> Iterator[Site]:
        for path in self._tree.files_below(folder):
            *groups, name = path.removeprefix(f"{folder}/").split("/")
            stem, _, ending = name.rpartition(".")
            group = "".join(f"{each}:" for each in groups)
            if name.startswith(".") or (folder in self._folders and parent(path) not in self._folders):
                continue
            if ending == "md":
                yield Site(kind, path, self._plugin.id, stem, group, obstacle=obstacle)
            elif not obstacle and self._is_meant_to_load(path) and not self._is_data(path, folder):
                misnamed = Obstacle("misnamed", "only files with the extension .md load; rename it")
                yield Site(kind, path, self._plugin.id, stem, group, obstacle=misnamed)

    def _is_meant_to_load(self, path: str) -> bool:
        """Whether a file that does not end in .md is written as a component is."""
        tree = self._tree
        stem, _, ending = path.rpartition(".")
        if ending in ("yaml", "yml"):
            # With a twin in Markdown, it is there for another host.
            head = b"\n" + tree.peek(path).removeprefix(b"\xef\xbb\xbf")
            return b"\nname:" in head and b"\ndescription:" in head and not tree.kind(f"{stem}.md")
        return ending.lower() in ("md", "markdown") or (ending == "txt" and is_described(tree, path))

    def _is_data(self, path: str, holder: str) -> bool:
        """Whether it lies with a component's material, or a component names it."""
        tree, root, name = self._tree, self._plugin.path, path.rpartition("/")[2].encode(errors="replace")
        if is_shared_material(path, holder) or (parent(path) != holder and tree.kind(f"{parent(path)}.md")):
            return True
        tops = dict.fromkeys((holder, *(child(root, key) for key in (*_KINDS, "skills"))))
        for page in (each for top in tops for each in tree.files_below(top) if each.endswith(".md")):
            tree.consult(page)
            with suppress(Unreadable):
                if name in tree.read(page):
                    return True
        return False
