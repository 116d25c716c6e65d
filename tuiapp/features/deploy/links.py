"""Markdown links that leave a skill's copy, and where they must point in the target."""

import os
import posixpath
import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

from msgspec.structs import replace

from tuiapp.core.facts.links import link_targets
from tuiapp.core.model.scope import is_within, join, parent
from tuiapp.features.deploy.layout import Layout
from tuiapp.features.deploy.library import Skill
from tuiapp.features.deploy.plan import Reference
from tuiapp.features.deploy.source_text import Edit, SourceText

_NOT_RELATIVE = re.compile(r"[A-Za-z][\w+.-]*:|[/#~$]")
_MAY_LINK = re.compile(r"\][(:]")
_PATH_PART = re.compile(r"[^#?]*")
_UNSAFE_IN_LINK = re.compile(r"[ ()%#?<>]")


class LinkFinder:
    def __init__(self, layout: Layout, skill: Skill, file: str) -> None:
        self._layout = layout
        self._skill = skill
        self._file = file

    def links(self, text: SourceText) -> Iterator[tuple[Reference, Edit]]:
        """Each link outside code that does not simply land in the skill's own copy."""
        for number, line in text.lines_with(_MAY_LINK):
            for start, end in link_targets(line):
                reference = self._judge(line[start:end], number)
                if reference and not text.is_code(number):
                    yield reference, Edit(number, start, end, reference.replacement)

    def _judge(self, written: str, line: int) -> Reference | None:
        spelled = _PATH_PART.findall(written)[0]
        if not spelled or _NOT_RELATIVE.match(spelled):
            return None
        layout, path = self._layout, unquote(spelled)
        if ".." not in path and join(parent(self._file), path) in layout.gathered(self._skill):
            return None  # as most do, it stays at home
        landing = join(parent(join(self._skill.path, self._file)), path)
        if not is_within(landing, "."):
            landing = os.path.relpath(layout.library.root / landing, layout.library.root)  # it may come back in
        link = Reference(kind="link", file=self._file, line=line, written=written, status="relative-path")
        if not (place := layout.place(landing, self._skill)):
            return replace(link, status=layout.loss(landing))
        holder, destination = place
        origin = parent(join(layout.name(self._skill), self._file))
        if join(origin, path) == destination:
            return None if holder == self._skill else replace(link, skill=holder.path)
        mended = _spelled_like(spelled, posixpath.relpath(f"/{destination}", f"/{origin}"))
        return replace(link, skill=holder.path, replacement=mended + written[len(spelled) :])


def _spelled_like(old: str, path: str) -> str:
    """The path with the old one's closing slash, and its way of writing spaces and other scripts."""
    path += "/" if old.endswith("/") else ""
    if old.isascii() and unquote(old) != old:
        return quote(path, errors="surrogateescape")
    return _UNSAFE_IN_LINK.sub(lambda match: match[0] if match[0] == " " and " " in old else quote(match[0]), path)
