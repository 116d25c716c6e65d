"""The skills, agents and commands in one plugin, project or library."""

from collections.abc import Iterator

from tuiapp.core.model.layout import Kind, Obstacle, Plugin, Site
from tuiapp.core.model.scope import is_within, join, parent
from tuiapp.core.read.manifests import Listed
from tuiapp.core.read.tree import FileTree, child

SKILL_FILE = "SKILL.md"
_SAMPLE_FOLDERS = frozenset(
    {"assets", "docs", "evals", "example", "examples", "fixtures", "references", "samples", "template", "templates"}
    | {"test", "tests", "testdata", "__tests__", "dist", "build", "vendor"}
)
_NOTES = frozenset({"readme", "claude", "agents", "changelog", "contributing", "license", "index"})
_IN_MANIFEST_FOLDER = Obstacle(
    "in-manifest-folder", "it is inside .claude-plugin/, and components are looked for at the plugin root"
)


def is_sample(folder: str, base: str) -> bool:
    """Whether the way from `base` passes a folder that holds examples, test data or eval runs."""
    way = folder.removeprefix(f"{base}/").split("/")
    return folder != base and any(name in _SAMPLE_FOLDERS or name.endswith("-workspace") for name in way[:-1])


def has_frontmatter(tree: FileTree, path: str) -> bool:
    return tree.peek(path).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"---")


class SiteFinder:
    def __init__(self, tree: FileTree, plugin: Plugin, folders: list[str], listed: list[Listed]) -> None:
        """`folders` are those that belong to the plugin and to no plugin inside it."""
        self._tree = tree
        self._plugin = plugin
        self._folders = folders
        self._listed = listed
        self._default = join(plugin.path, "skills")
        self._listed_skills = {each.path for each in listed if each.key == "skills"}
        self._skill_folders = {folder for folder in folders if SKILL_FILE in tree.listing(folder).files}

    def skills(self, only_listed: bool = False) -> Iterator[Site]:
        scanned = self._listed_skills if only_listed else {self._default, *self._listed_skills}
        for folder in self._folders:
            if folder in self._skill_folders:
                obstacle = self._skill_obstacle(folder, scanned)
                if not (obstacle and self._is_supporting_material(folder)):
                    yield self._skill(folder, SKILL_FILE, obstacle)
            elif name := self._misnamed_file(folder, scanned):
                reason = f"the file is {name}; it must be named exactly {SKILL_FILE}, in capitals"
                yield self._skill(folder, name, Obstacle("misnamed", reason))
            if folder in scanned and folder not in self._skill_folders:
                yield from self._flat_skills(folder)

    def _skill_obstacle(self, folder: str, scanned: set[str]) -> Obstacle | None:
        root = self._plugin.path
        if folder in self._listed_skills or (parent(folder) in scanned and folder != root):
            return None
        if self._plugin.layout == "library":
            reason = "the host finds skills one level deep; `skillscape deploy` makes a flat copy of a nested library"
            return None if root in (folder, parent(folder)) else Obstacle("too-deep", reason)
        if folder == root and self._plugin.layout == "plugin" and self._default not in self._tree.listings:
            return None
        if is_within(folder, join(root, ".claude-plugin")):
            return _IN_MANIFEST_FOLDER
        if folder == self._default:
            return Obstacle("flat", f"a skill needs a folder of its own: skills/NAME/{SKILL_FILE}")
        if parent(folder) == self._default:
            return Obstacle("not-in-manifest", 'the marketplace entry\'s "skills" list leaves it out')
        if any(is_within(folder, each) for each in (self._default, *scanned)):
            return Obstacle("too-deep", "it is nested too deep: skills are found one level below skills/")
        return Obstacle("misplaced", f"it is in the wrong place: the host looks for skills/NAME/{SKILL_FILE}")

    def _is_supporting_material(self, folder: str) -> bool:
        holder = self._holding_skill(folder)
        if holder:
            return is_sample(child(folder, SKILL_FILE), holder)
        if self._plugin.layout == "library":
            return "-workspace/" in folder
        if is_within(folder, self._default):
            return "-workspace/" in folder.removeprefix(self._default)
        return is_sample(child(folder, SKILL_FILE), self._plugin.path)

    def _holding_skill(self, folder: str) -> str | None:
        while folder not in (self._plugin.path, "."):
            folder = parent(folder)
            if folder in self._skill_folders:
                return folder
        return None

    def _misnamed_file(self, folder: str, scanned: set[str]) -> str | None:
        in_place = parent(folder) in scanned or folder in self._listed_skills
        if folder in scanned and not in_place:
            return None
        stand_ins = ("skills.md", "skill.md.txt", "skill.md.md", "skill.markdown", "skill.txt", "readme.md", "index.md")
        for name in self._tree.listing(folder).files:
            lower = name.lower()
            if lower == "skill.md" and in_place:
                return name
            loose = lower == "skill.md" and not self._holding_skill(folder) and not is_sample(folder, self._plugin.path)
            near = in_place and lower in (*stand_ins, f"{folder.rpartition('/')[2]}.md")
            if (loose or near) and b"\ndescription:" in self._tree.peek(path := child(folder, name)):
                return name if has_frontmatter(self._tree, path) else None
        return None

    def _flat_skills(self, folder: str) -> Iterator[Site]:
        for name in self._tree.listing(folder).files:
            stem, path = name.removesuffix(".md"), child(folder, name)
            if name != stem and stem.lower() not in _NOTES and has_frontmatter(self._tree, path):
                reason = f"a skill is a folder, not a flat file: move it to {stem}/{SKILL_FILE}"
                yield Site("skill", path, self._plugin.id, stem, obstacle=Obstacle("flat", reason))

    def _skill(self, folder: str, name: str, obstacle: Obstacle | None) -> Site:
        path = child(folder, name)
        inner = [each for each in self._skill_folders if each.startswith(f"{folder}/") or folder == "." != each]
        inner = [each for each in inner if not is_sample(child(each, SKILL_FILE), folder)]
        files = tuple(
            file
            for file in self._tree.files_below(folder)
            if file != path and "/." not in f"/{file.removeprefix(f'{folder}/')}"
            if not any(is_within(file, each) for each in inner)
        )
        folder_name = self._tree.root.name if folder == "." else folder.rpartition("/")[2]
        return Site("skill", path, self._plugin.id, folder_name, files=files, obstacle=obstacle)

    def markdown_components(self, kind: Kind, replaced: bool) -> Iterator[Site]:
        """Agents or commands. `replaced` says that a manifest's list stands in for the default folder."""
        key, root = f"{kind}s", self._plugin.path
        for each in self._listed:
            if each.key == key:
                self._tree.include(each.path)
                yield from self._below(kind, each.path, None)
                if self._tree.kind(each.path) == "file" and each.path.endswith(".md"):
                    yield Site(kind, each.path, self._plugin.id, each.name or each.path.rpartition("/")[2][:-3])
        left_out = Obstacle("not-in-manifest", f'the manifest\'s "{key}" list replaces {key}/ and leaves it out')
        yield from self._below(kind, join(root, key), left_out if replaced else None)
        yield from self._below(kind, join(root, f".claude-plugin/{key}"), _IN_MANIFEST_FOLDER)
        for name in self._tree.listing(root).folders:
            if name != key and name.lower() in (key, kind):
                obstacle = Obstacle("misplaced", f"it is in the wrong folder: the host looks in {key}/, not {name}/")
                sites = self._below(kind, child(root, name), obstacle)
                yield from (site for site in sites if has_frontmatter(self._tree, site.path))

    def _below(self, kind: Kind, folder: str, obstacle: Obstacle | None) -> Iterator[Site]:
        for path in self._tree.files_below(folder):
            *groups, name = path.removeprefix(f"{folder}/").split("/")
            stem, _, ending = name.rpartition(".")
            group = "".join(f"{each}:" for each in groups)
            if name.startswith("."):
                continue
            if ending == "md":
                yield Site(kind, path, self._plugin.id, stem, group, obstacle=obstacle)
            elif (ending.lower() in ("md", "markdown") or name.endswith(".md.txt")) and not obstacle:
                misnamed = Obstacle("misnamed", "only files that end in .md load; rename it")
                yield Site(kind, path, self._plugin.id, stem, group, obstacle=misnamed)
