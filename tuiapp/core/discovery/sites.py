"""The skills in one plugin, project or library."""

from collections.abc import Iterator, Sequence

from tuiapp.core.discovery.folder_names import is_sample, is_test_data
from tuiapp.core.discovery.manifests import Listed
from tuiapp.core.files.tree import FileTree, child
from tuiapp.core.host.paths import SKILL_FILE
from tuiapp.core.model.layout import Obstacle, Plugin, Site
from tuiapp.core.model.scope import is_within, join, parent

_CALLED_FOLDERS = frozenset({"agents", "commands"})
_TEXT_ENDINGS = (".md", ".markdown", ".mdx", ".txt")
_NOTES = frozenset({"readme", "claude", "agents", "changelog", "contributing", "license", "index"})
IN_MANIFEST_FOLDER = Obstacle(
    "in-manifest-folder", "the host looks at the plugin root, not inside .claude-plugin/; move the folder up"
)


def has_frontmatter(tree: FileTree, path: str) -> bool:
    return tree.peek(path).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"---")


class SkillFinder:
    def __init__(
        self,
        tree: FileTree,
        plugin: Plugin,
        folders: list[str],
        listed: Sequence[Listed] = (),
        only_listed: bool = False,
    ) -> None:
        """`folders` are the plugin's own. `only_listed` says that the default folder is not scanned."""
        self._tree = tree
        self._plugin = plugin
        self._folders = folders
        self._default = join(plugin.path, "skills")
        self._listed_skills = {each.path for each in listed if each.key == "skills"}
        self._scanned = self._listed_skills if only_listed else {self._default, *self._listed_skills}
        self._skill_folders = {folder for folder in folders if SKILL_FILE in tree.listing(folder).files}

    def sites(self) -> Iterator[Site]:
        for folder in self._folders:
            if folder in self._skill_folders:
                obstacle = self._skill_obstacle(folder)
                if not (obstacle and self._is_supporting_material(folder)):
                    yield self._skill(folder, SKILL_FILE, obstacle)
            elif self._plugin.for_other_host:
                continue
            elif name := self._misnamed_file(folder):
                reason = f"the file is {name}; it must be named exactly {SKILL_FILE}, in capitals, so rename it"
                yield self._skill(folder, name, Obstacle("misnamed", reason))
            elif folder in self._scanned:
                yield from self._flat_skills(folder)

    def _skill_obstacle(self, folder: str) -> Obstacle | None:
        root, scanned = self._plugin.path, self._scanned
        if self._plugin.for_other_host:
            return self._plugin.obstacle
        if self._plugin.layout in ("project", "user") and folder.lower() == f"{self._default}/synced".lower():
            return Obstacle("reserved", "the folder name synced is reserved, so the host skips it; rename the folder")
        if folder in self._listed_skills or (parent(folder) in scanned and folder != root):
            return None
        if self._plugin.layout == "library":
            reason = "the host finds skills one level deep; `skillscape deploy` makes a flat copy of a nested library"
            return None if root in (folder, parent(folder)) else Obstacle("too-deep", reason)
        has_others = self._default in self._tree.listings or self._listed_skills
        if folder == root and self._plugin.layout == "plugin" and not has_others:
            return None
        if is_within(folder, join(root, ".claude-plugin")):
            return IN_MANIFEST_FOLDER
        if folder == self._default:
            return Obstacle(
                "flat", f"a skill needs a folder (directory) of its own; move it to skills/NAME/{SKILL_FILE}"
            )
        if parent(folder) == self._default:
            return Obstacle("not-in-manifest", 'it is not listed under "skills" in the marketplace entry; add it')
        if any(is_within(folder, each) for each in (self._default, *scanned)):
            picked = [each for each in self._listed_skills & self._skill_folders if parent(each) != self._default]
            if parent(folder) in map(parent, picked):
                return Obstacle(
                    "not-in-manifest", 'it is nested, and is not listed under "skills" as its neighbours are'
                )
            if len(picked) > 1 and not self._holding_skill(folder):
                return Obstacle("stray", "the manifest picks its nested skills one by one, and none from this folder")
            remedy = ', or list its folder under "skills" in plugin.json' if self._plugin.layout == "plugin" else ""
            return Obstacle("too-deep", f"skills are found one level deep, not nested; move it to skills/NAME/{remedy}")
        return Obstacle("misplaced", f"it is in the wrong place: the host looks for skills/NAME/{SKILL_FILE}")

    def _is_supporting_material(self, folder: str) -> bool:
        if is_within(self._tree.scope.focus, folder) and folder != ".":
            return False  # the user named it
        if holder := self._holding_skill(folder):
            return self._plugin.deployed or is_sample(child(folder, SKILL_FILE), holder)
        if self._plugin.layout == "library":
            return is_test_data(folder, self._tree.scope.base)
        if is_within(folder, self._default):
            return is_test_data(folder, self._default)
        return is_sample(child(folder, SKILL_FILE), self._plugin.path)

    def _holding_skill(self, folder: str) -> str | None:
        while folder not in (self._plugin.path, "."):
            folder = parent(folder)
            if folder in self._skill_folders:
                return folder
        return None

    def _misnamed_file(self, folder: str) -> str | None:
        tree, names = self._tree, self._tree.listing(folder).files
        in_place = parent(folder) in self._scanned or folder in self._listed_skills
        in_place = in_place and not folder.rpartition("/")[2].startswith("_")
        if small := next((name for name in names if name.lower() == "skill.md"), None):
            is_loose = not self._holding_skill(folder) and not is_sample(child(folder, small), self._plugin.path)
            is_loose = is_loose and _CALLED_FOLDERS.isdisjoint(folder.split("/"))  # a command may be named skill
            return small if in_place or (is_loose and is_described(tree, child(folder, small))) else None
        if not in_place or any(child(folder, name) in self._skill_folders for name in tree.listing(folder).folders):
            return None
        own_name = folder.rpartition("/")[2]
        for name in names:
            path = child(folder, name)
            if name.lower().endswith(_TEXT_ENDINGS) and is_described(tree, path):
                is_named_so = f"\nname: {own_name}\n".encode(errors="replace") in tree.peek(path).replace(b"\r", b"")
                if is_named_so or name.lower().partition(".")[0] in ("skill", "skills", "readme", "index", own_name):
                    return name
        return None

    def _flat_skills(self, folder: str) -> Iterator[Site]:
        for name in self._tree.listing(folder).files:
            stem, path = name.removesuffix(".md"), child(folder, name)
            if name != stem and stem.lower() not in _NOTES and has_frontmatter(self._tree, path):
                reason = f"a skill is a folder (directory), not a flat file; move it to {stem}/{SKILL_FILE}"
                yield Site("skill", path, self._plugin.id, stem, obstacle=Obstacle("flat", reason))

    def _skill(self, folder: str, name: str, obstacle: Obstacle | None) -> Site:
        path = child(folder, name)
        files = tuple(file for file in self._own_files(folder, folder) if file != path)
        folder_name = self._tree.root.name if folder == "." else folder.rpartition("/")[2]
        return Site("skill", path, self._plugin.id, folder_name, files=files, obstacle=obstacle)

    def _own_files(self, folder: str, skill: str) -> Iterator[str]:
        """The files below a skill's folder, without hidden ones and those of skills inside it."""
        listing = self._tree.listing(folder)
        yield from (child(folder, name) for name in listing.files if name[0] != ".")
        for below in (child(folder, name) for name in listing.folders if name[0] != "."):
            if below not in self._skill_folders or is_sample(child(below, SKILL_FILE), skill):
                yield from self._own_files(below, skill)


def is_described(tree: FileTree, path: str) -> bool:
    return has_frontmatter(tree, path) and b"\ndescription:" in tree.peek(path)
