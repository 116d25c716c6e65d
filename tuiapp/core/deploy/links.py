"""Markdown links that leave a skill's copy, and where they must point in the target."""

import os
import posixpath
import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

from tuiapp.core import limits
from tuiapp.core.deploy.layout import Layout, below
from tuiapp.core.deploy.library import Skill
from tuiapp.core.deploy.plan import Reference, Trouble
from tuiapp.core.deploy.source_text import Edit, SourceText
from tuiapp.core.model.scope import is_within, join, parent
from tuiapp.core.read.links import link_targets

_NOT_RELATIVE = re.compile(r"[A-Za-z][\w+.-]*:|[/#~$]")
_PATH_PART = re.compile(r"[^#?]*")
_UNSAFE_IN_LINK = re.compile(r"[ ()%#?<>]")


class LinkFinder:
    def __init__(self, layout: Layout, skill: Skill, file: str) -> None:
        self._layout = layout
        self._skill = skill
        self._file = file

    def links(self, text: SourceText) -> Iterator[tuple[Reference, Edit]]:
        """Each link outside code that does not simply land in the skill's own copy."""
        for number, line in text.lines_with("](", "]:"):
            for start, end in link_targets(line) if len(line) <= limits.LINE_CHARACTERS else ():
                reference = self._judge(line[start:end], number)
                if reference and not text.is_code(number):
                    yield reference, Edit(number, start, end, reference.replacement)

    def _judge(self, written: str, line: int) -> Reference | None:
        spelled = _PATH_PART.findall(written)[0]
        if not spelled or _NOT_RELATIVE.match(spelled):
            return None
        layout, path = self._layout, unquote(spelled)
        landing = join(parent(join(self._skill.path, self._file)), path)
        if not is_within(landing, "."):
            landing = os.path.relpath(layout.library.root / landing, layout.library.root)  # it may come back in
        holders = layout.library.holders(landing)
        holder = self._skill if self._skill in holders else layout.carrier(holders[-1]) if holders else None
        if not holder or below(landing, holder) not in layout.gathered(holder):
            return Reference(kind="link", file=self._file, line=line, written=written, status=self._trouble(landing))
        origin = parent(join(layout.name(self._skill), self._file))
        destination = join(layout.name(holder), below(landing, holder))
        replacement = ""
        if join(origin, path) != destination:
            replacement = _spelled_like(spelled, posixpath.relpath(f"/{destination}", f"/{origin}"))
            replacement += written[len(spelled) :]
        elif holder == self._skill:
            return None
        return Reference(
            kind="link",
            file=self._file,
            line=line,
            written=written,
            status="relative-path",
            skill=holder.path,
            replacement=replacement,
        )

    def _trouble(self, landing: str) -> Trouble:
        if not os.path.exists(f"{self._layout.library.root}/{landing}"):
            return "dead"
        return "left-out" if self._layout.library.holders(landing) else "outside"


def _spelled_like(old: str, path: str) -> str:
    """The path with the old one's closing slash, and its way of writing spaces and other scripts."""
    path += "/" if old.endswith("/") else ""
    if old.isascii() and unquote(old) != old:
        return quote(path, errors="surrogateescape")
    return _UNSAFE_IN_LINK.sub(lambda match: match[0] if match[0] == " " and " " in old else quote(match[0]), path)
