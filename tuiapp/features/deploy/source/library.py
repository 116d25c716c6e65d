"""Finds the skills of a source, names them, and reads their frontmatter and `metadata.json`."""

import os
import posixpath
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from tuiapp.core.base import limits
from tuiapp.core.base.errors import SkillscapeError, Unreadable
from tuiapp.core.discovery.layout import discover
from tuiapp.core.discovery.set_aside import OTHER_HOST
from tuiapp.core.discovery.skill_metadata import METADATA_FILE, frontmatter_nodes, listed
from tuiapp.core.files.content import decode, read_bytes, read_text
from tuiapp.core.files.reader import reader_at
from tuiapp.core.files.tree import FileTree, child
from tuiapp.core.host.paths import MANIFEST, SKILL_FILE
from tuiapp.core.model.data import Frontmatter, Node
from tuiapp.core.model.scope import Scope, is_within, join
from tuiapp.core.model.snapshot import grouped
from tuiapp.core.syntax.frontmatter import read_frontmatter
from tuiapp.core.syntax.json_nodes import parse_json, read_json
from tuiapp.features.deploy.model.names import folders_above
from tuiapp.features.deploy.model.plan import Note, ReferenceProblem, Resolution
from tuiapp.features.deploy.model.request import real_path

_NOT_SEARCHED = frozenset({"node_modules", "__pycache__"})


class Profile(Struct, frozen=True):
    frontmatter: Frontmatter
    metadata: Node
    metadata_problem: str

    def values(self, key: str) -> list[str]:
        """The texts under `key`, from the metadata and then the frontmatter."""
        nodes = (self.metadata.get(key), *frontmatter_nodes(self.frontmatter, key))
        return [text for node in nodes for _line, text in listed(node)]


class Skill(Struct, frozen=True):
    path: str
    """From the source."""
    nested_name: str
    """Its path in a hierarchical target."""

    @property
    def flat_name(self) -> str:
        return self.nested_name.replace("/", "-")

    @property
    def folder_name(self) -> str:
        return posixpath.basename(self.nested_name)


class Match(Struct, frozen=True):
    status: Resolution | ReferenceProblem
    candidates: tuple[Skill, ...] = ()

    @property
    def skill(self) -> Skill | None:
        return self.candidates[0] if len(self.candidates) == 1 else None


class Library:
    """It reads the source, and never writes to it."""

    def __init__(self, given: Path) -> None:
        self.root = real_path(given)
        if not os.path.isdir(self.root):
            raise SkillscapeError(f"{given} is not a folder; give a library, a plugin or a skill's folder")
        self.notes: list[Note] = []
        self.names_in: dict[str, set[str]] = {}
        """What each searched folder holds."""
        self.unsearched: list[str] = []
        """Folders that may hold skills and were not looked into. A skill below one has not left the source."""
        self.set_aside: dict[str, str] = {}
        """By path, why a skill is deployed only if it is asked for by name."""
        paths = self._search()
        if not paths:
            raise SkillscapeError(f"no skills in {given}: looked for folders with a {SKILL_FILE}, outside hidden ones")
        self.plugin = self._plugin_name(paths)
        self.skills = {path: Skill(path, self._nested_name(path)) for path in paths}
        self._profiles: dict[str, Profile] = {}

    def profile(self, skill: Skill) -> Profile:
        if skill.path not in self._profiles:
            files = (self._own_file(join(skill.path, name)) for name in (SKILL_FILE, METADATA_FILE))
            self._profiles[skill.path] = read_profile(*files)
        return self._profiles[skill.path]

    def holders(self, path: str) -> list[Skill]:
        """The skills whose folders hold the path, outermost first."""
        folders = dict.fromkeys((".", *folders_above(path), path)) if is_within(path, ".") else {}
        return [self.skills[folder] for folder in folders if folder in self.skills]

    def match(self, written: str, origin: Skill | None = None) -> Match:
        """The skill that a path or a name means, seen from the skill `origin`."""
        text = written.strip().removesuffix(f"/{SKILL_FILE}").rstrip("/")
        if not text:
            return Match("unresolved")
        if origin and (skill := self.skills.get(join(origin.path, text))):
            return Match("relative-path", (skill,))
        if skill := self.skills.get(posixpath.normpath(text)):
            return Match("source-path" if "/" in text else "name", (skill,))
        last = posixpath.basename(text)
        candidates = self._by_flat_name.get(text) or self._by_folder.get(last, [])
        if len(candidates) != 1 and len(self._by_own_name.get(last, ())) == 1:
            candidates = self._by_own_name[last]
        candidates = candidates or self._by_own_name.get(last, [])
        if len(candidates) != 1:
            return Match("ambiguous" if candidates else "unresolved", tuple(candidates))
        return Match("name" if last == text else "matched-by-name", tuple(candidates))

    @cached_property
    def _by_flat_name(self) -> dict[str, list[Skill]]:
        return grouped(self.skills.values(), lambda skill: skill.flat_name)

    @cached_property
    def _by_folder(self) -> dict[str, list[Skill]]:
        return grouped(self.skills.values(), lambda skill: skill.folder_name)

    @cached_property
    def _by_own_name(self) -> dict[str, list[Skill]]:
        return grouped(self.skills.values(), lambda skill: self.profile(skill).frontmatter.text("name"))

    def _own_file(self, path: str) -> str | None:
        file = f"{self.root}/{path}"
        leaves = os.path.islink(file) and not Path(os.path.realpath(file)).is_relative_to(self.root)
        return file if os.path.exists(file) and not leaves else None

    def _search(self) -> list[str]:
        """Every skill's folder that discovery saw, outside hidden and linked folders."""
        tree, layout = discover(Scope(root=self.root, boundary=self.root))
        if tree.truncated:
            raise SkillscapeError(f"{self.root} holds over {limits.TREE_ENTRIES:,} files; give a nearer folder")
        found = []
        for folder, listing in tree.listings.items():
            if folder == "." or (_is_searched(folder) and not tree.is_linked(child(folder, "."))):
                self.names_in[folder] = {*listing.files, *listing.folders}
                self._note_unsearched(tree, folder)
                if SKILL_FILE in listing.files or SKILL_FILE in listing.links:
                    found.append(folder)
        sites = {tree.real(site.path): site for site in layout.sites}
        for folder in found:
            site = sites.get(tree.real(child(folder, SKILL_FILE)))
            if not site:
                self.set_aside[folder] = "it is a sample or test data"
            elif site.retired:
                self.set_aside[folder] = "it is retired"
            elif site.obstacle == OTHER_HOST:
                self.set_aside[folder] = "it is there for another host"
        if len(self.set_aside) == len(found):  # then they are what the user means
            self.set_aside.clear()
        self.notes.sort(key=lambda note: note.path)
        return sorted(found)

    def _note_unsearched(self, tree: FileTree, folder: str) -> None:
        listing = tree.listing(folder)
        if listing.problem:
            self._pass_over(folder, "unsearched", listing.problem)
        for name in filter(_is_searched, dict.fromkeys((*listing.folders, *listing.links))):
            path = child(folder, name)
            if name in listing.links:
                if name != SKILL_FILE and not os.path.isfile(self.root / path):
                    self._pass_over(path, "linked-folder", "it is a link")
            elif folder in tree.too_deep:
                self._pass_over(path, "unsearched", f"it lies over {limits.FOLDER_DEPTH} folders deep")
            elif path not in tree.listings:
                self.unsearched.append(path)
                if problem := tree.scan(path).problem or (tree.kind(child(path, SKILL_FILE)) and "git ignores it"):
                    self._pass_over(path, "unsearched", problem)

    def _pass_over(self, folder: str, kind: str, why: str) -> None:
        self.unsearched.append(folder)
        self.notes.append(Note(kind, f"not searched for skills: {why}", folder))

    def _plugin_name(self, paths: list[str]) -> str:
        """Nothing unless the source is one plugin. Its manifest is optional, as it is for the host."""
        if os.path.isfile(self.root / MANIFEST):
            return read_json(reader_at(self.root), MANIFEST).root.get("name").text or self.root.name
        loadable = any(path.count("/") == 1 for path in paths)
        return self.root.name if loadable and all(path.startswith("skills/") for path in paths) else ""

    def _nested_name(self, path: str) -> str:
        if path == ".":
            return self.root.name
        return path.removeprefix("skills/") if self.plugin else path


def read_profile(skill_file: str | None, metadata_file: str | None = None) -> Profile:
    frontmatter, metadata, problem = Frontmatter(), Node(1, None), ""
    with suppress(Unreadable):
        content = read_bytes(skill_file) if skill_file else b""
        # The body is most of the file, and is seldom needed.
        head, rule, _rest = content.partition(b"\n---\n")
        frontmatter = read_frontmatter(decode(head + rule))
    if metadata_file:
        try:
            metadata = parse_json(read_text(metadata_file))
            problem = "" if isinstance(metadata.value, dict) else "it is not a JSON object"
        except Unreadable as error:
            problem = str(error)
    return Profile(frontmatter, metadata, problem)


def _is_searched(path: str) -> bool:
    return not any(name.startswith(".") or name in _NOT_SEARCHED for name in path.split("/"))
