"""Prepares a skill's copy in memory: its files, their hashes and its references."""

import os
import re
import stat
from collections.abc import Iterator

from msgspec.structs import replace

from tuiapp.core.base import limits
from tuiapp.core.base.errors import SkillscapeError, cause
from tuiapp.core.discovery.skill_metadata import METADATA_FILE
from tuiapp.core.files.edits import replaced
from tuiapp.core.host.paths import SKILL_FILE
from tuiapp.core.model.scope import join
from tuiapp.features.deploy.model.contents import FileState, contents_of, digest_of, file_digest
from tuiapp.features.deploy.model.names import convention_fault
from tuiapp.features.deploy.model.plan import Copy, Note, SkillReference, SourceFile
from tuiapp.features.deploy.rewriting.fields import FieldFinder, Found
from tuiapp.features.deploy.rewriting.links import LinkFinder
from tuiapp.features.deploy.rewriting.text import SourceText
from tuiapp.features.deploy.source.library import Skill
from tuiapp.features.deploy.source.placement import Placement

_PLUGIN_VARIABLE = r"\$\{?CLAUDE_PLUGIN_(?:ROOT|DATA)\}?"
_MOST_PATH_MARKS = 50_000
_TOO_LARGE = "copied as it is: it is too large, or has too many paths, to look for references in"


class PreparedCopy:
    """`copy` is None if the skill cannot be copied, and `problem` then says why."""

    def __init__(self, placement: Placement, skill: Skill, *, mend: bool = False, all_executable: bool = False) -> None:
        self._placement = placement
        self._skill = skill
        self._mend = mend
        self._added_mode = stat.S_IXUSR if all_executable else 0
        skill_files = placement.skill_files(skill)
        self.references: list[SkillReference] = []
        self.notes = [*skill_files.notes, *self._notes_on_skill()]
        self.problem = skill_files.problem
        self.copy = None if self.problem else self._copy(skill_files.files, skill_files.folders)

    def _copy(self, originals: dict[str, SourceFile], folders: dict[str, SourceFile]) -> Copy | None:
        files, states = {}, {}
        for path, original in originals.items():
            try:
                files[path], states[path] = self._file(path, replace(original, mode=original.mode | self._added_mode))
            except OSError as error:
                self.problem = f"{path} cannot be read: {cause(error)}"
                return None
            except SkillscapeError as error:
                self.problem = f"{path} cannot be rewritten: {error}"
                return None
        return Copy(files=files, folders=folders, contents=contents_of(states))

    def _file(self, path: str, file: SourceFile) -> tuple[SourceFile, FileState]:
        executable, size = bool(file.mode & stat.S_IXUSR), os.path.getsize(file.origin)
        if size > limits.FILE_BYTES:
            if _is_markdown(path):
                self._note("too-large", _TOO_LARGE, path)
            return file, FileState(file_digest(file.origin), size, executable)
        with open(file.origin, "rb", buffering=0) as opened:
            content = opened.readall()
        if mended := self._examine(path, content):
            content, file = mended, replace(file, content=mended)
        return file, FileState(digest_of(content), len(content), executable)

    def _examine(self, path: str, content: bytes) -> bytes | None:
        """Collect the file's references. Returns its new content, if any were mended."""
        if b"\0" in content or not (_is_markdown(path) or path == METADATA_FILE or self._placement.library.plugin):
            return None
        if _is_markdown(path) and _has_too_many_paths(content):
            self._note("too-large", _TOO_LARGE, path)
            return None
        text = SourceText(content)
        self._note_plugin_uses(path, text)
        found = list(self._references(path, text))
        self.references += (reference for reference, _edit in found)
        edits = [edit for reference, edit in found if edit and reference.replacement]
        return replaced(content, edits) if edits and self._mend else None

    def _references(self, path: str, text: SourceText) -> Found:
        if path == METADATA_FILE:
            yield from FieldFinder(self._placement, self._skill).in_metadata(text)
        if path == SKILL_FILE:
            yield from FieldFinder(self._placement, self._skill).in_frontmatter(text)
        if _is_markdown(path):
            finder = LinkFinder(self._placement, self._skill, path)
            yield from finder.links(text)
            yield from ((each, None) for each in finder.broken_paths(text))

    def _note_plugin_uses(self, path: str, text: SourceText) -> None:
        if plugin := self._placement.library.plugin:
            uses = re.compile(rf"{_PLUGIN_VARIABLE}|(?<![\w-]){re.escape(plugin)}:\w[\w:-]*")
            for number, line in text.lines_with(uses):
                for use in dict.fromkeys(uses.findall(line)):
                    self._note("plugin-only", f"{use} stops working outside the plugin", path, number)

    def _notes_on_skill(self) -> Iterator[Note]:
        skill = self._skill
        if problem := self._placement.library.profile(skill).metadata_problem:
            yield Note("metadata", f"copied as it is: {problem}", join(skill.path, METADATA_FILE))
        if fault := convention_fault(skill.flat_name if self._placement.mode == "flat" else skill.folder_name):
            consequence = ", so the frontmatter name stays" if self._mend else " in a frontmatter name"
            yield Note("name", f"the name {self._placement.name(skill)} {fault}{consequence}", skill.path)

    def _note(self, kind: str, message: str, path: str, line: int | None = None) -> None:
        self.notes.append(Note(kind, message, join(self._skill.path, path), line))


def _has_too_many_paths(content: bytes) -> bool:
    return len(content) > _MOST_PATH_MARKS and content.count(b"/") + content.count(b"](") > _MOST_PATH_MARKS


def _is_markdown(path: str) -> bool:
    return path.lower().endswith(".md")
