"""Finds the Markdown links and the bare paths that would break in a skill's copy."""

import os
import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from urllib.parse import quote, unquote

from msgspec.structs import replace

from tuiapp.core.facts.links import EXTENSION, link_targets
from tuiapp.core.model.edit import Replacement
from tuiapp.core.model.scope import is_within, join, parent
from tuiapp.core.model.span import on_line
from tuiapp.features.deploy.model.names import folders_above
from tuiapp.features.deploy.model.plan import SkillReference
from tuiapp.features.deploy.rewriting.text import SourceText
from tuiapp.features.deploy.source.library import Skill
from tuiapp.features.deploy.source.placement import Placement

_NOT_RELATIVE = re.compile(r"[A-Za-z][\w+.-]*:|[/#~$]")
_MAY_LINK = re.compile(r"\][(:]")
_PATH_PART = re.compile(r"[^#?]*")
_UNSAFE_IN_LINK = re.compile(r"[ ()%#?<>]")
_MAY_HOLD_PATH = re.compile(rf"/[\w.-]{{1,200}}{EXTENSION}")
_PATH = re.compile(rf"(?<![\w/.:~}}-])(?:\$\{{CLAUDE_SKILL_DIR\}}/)?((?:[\w.-]++/)++[\w.-]{{1,200}}{EXTENSION})")
_MOST_ON_A_LINE = 20


class LinkFinder:
    def __init__(self, placement: Placement, skill: Skill, file: str) -> None:
        self._placement = placement
        self._skill = skill
        self._file = file

    def links(self, text: SourceText) -> Iterator[tuple[SkillReference, Replacement]]:
        """Each link outside code that does not simply land in the skill's own copy."""
        for number, line in text.lines_with(_MAY_LINK):
            for start, end in link_targets(line):
                reference = self._judge(line[start:end], number)
                if reference and not text.is_code(number):
                    yield reference, Replacement(on_line(number, start, end), reference.written, reference.replacement)

    def _stays_inside(self, path: str) -> bool:
        """A quick test that settles most paths."""
        return ".." not in path and join(parent(self._file), path) in self._placement.skill_files(self._skill)

    def _judge(self, written: str, line: int) -> SkillReference | None:
        spelled = _PATH_PART.findall(written)[0]
        if not spelled or _NOT_RELATIVE.match(spelled):
            return None
        placement, path = self._placement, unquote(spelled)
        if self._stays_inside(path):
            return None
        landing = join(parent(join(self._skill.path, self._file)), path)
        if not is_within(landing, "."):
            landing = os.path.relpath(placement.library.root / landing, placement.library.root)  # it may come back in
        link = SkillReference(kind="link", file=self._file, line=line, written=written, status="relative-path")
        if not (place := placement.place(landing, self._skill)):
            return replace(link, status=placement.loss(landing))
        holder, destination = place
        origin = parent(join(placement.name(self._skill), self._file))
        if join(origin, path) == destination:
            return None if holder == self._skill else replace(link, skill=holder.path)
        mended = _spelled_like(spelled, posixpath.relpath(f"/{destination}", f"/{origin}"))
        return replace(link, skill=holder.path, replacement=mended + written[len(spelled) :])

    @cached_property
    def _own_bases(self) -> dict[str, str]:
        """The folders that a path may start from, each with the folder that takes its place in the target."""
        path, name = self._skill.path, self._placement.name(self._skill)
        return {parent(join(path, self._file)): parent(join(name, self._file)), path: name}

    @cached_property
    def _bases(self) -> dict[str, str]:
        above = (folder for folder in (".", *folders_above(self._skill.path)) if folder not in self._own_bases)
        return self._own_bases | dict.fromkeys(above, ".")

    def broken_paths(self, text: SourceText) -> Iterator[SkillReference]:
        """Only its author knows which folder a bare path starts from, so it is reported and never rewritten."""
        for number, line in text.lines_with(_MAY_HOLD_PATH):
            for match in islice(_PATH.finditer(line), _MOST_ON_A_LINE):
                landing = self._broken_target(match[1])
                if landing and not any(start <= match.start(1) < end for start, end in link_targets(line)):
                    place = self._placement.place(landing, self._skill)
                    yield SkillReference(
                        kind="path",
                        file=self._file,
                        line=number,
                        written=match[0],
                        status="unmendable" if place else self._placement.loss(landing),
                        skill=place[0].path if place else "",
                    )

    def _broken_target(self, path: str) -> str | None:
        """The file that the path means in the source, unless it still leads there in the target."""
        if self._stays_inside(path):
            return None
        library, top = self._placement.library, path.removeprefix("./").partition("/")[0]
        # It may be written from the library's or a plugin's root; but `.claude/…` and the like mean the user's project.
        for base, deployed_base in (self._own_bases if top.startswith(".") else self._bases).items():
            if top != ".." and top not in library.names_in.get(base, (top,)):
                continue
            if os.path.isfile(f"{library.root}/{base}/{path}") and is_within(landing := join(base, path), "."):
                place = self._placement.place(landing, self._skill)
                return None if place and place[1] == join(deployed_base, path) else landing
        return None


def _spelled_like(old: str, path: str) -> str:
    """The path with the old one's closing slash, and its way of writing spaces and other scripts."""
    path += "/" if old.endswith("/") else ""
    if old.isascii() and unquote(old) != old:
        return quote(path, errors="surrogateescape")
    return _UNSAFE_IN_LINK.sub(lambda match: match[0] if match[0] == " " and " " in old else quote(match[0]), path)
