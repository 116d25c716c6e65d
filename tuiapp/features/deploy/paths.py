"""Paths in prose and code that lead to a file in the source, and to nothing in the target.

Only their author knows from which folder they are meant, so they are reported and never rewritten.
"""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from tuiapp.core.facts.links import link_targets
from tuiapp.core.model.scope import is_within, join, parent
from tuiapp.features.deploy.layout import Layout
from tuiapp.features.deploy.library import Skill
from tuiapp.features.deploy.names import folders_above
from tuiapp.features.deploy.plan import Reference
from tuiapp.features.deploy.source_text import SourceText

_ENDING = r"\.(?:md|ya?ml|json|sh|py|[cm]?js|ts|txt|csv|html|toml|template)\b"
_MAY_HOLD_PATH = re.compile(rf"/[\w.-]{{1,200}}{_ENDING}")
_PATH = re.compile(rf"(?<![\w/.:~}}-])(?:\$\{{CLAUDE_SKILL_DIR\}}/)?((?:[\w.-]++/)++[\w.-]{{1,200}}{_ENDING})")
_MOST_ON_A_LINE = 20


class PathFinder:
    def __init__(self, layout: Layout, skill: Skill, file: str) -> None:
        self._layout = layout
        self._skill = skill
        self._file = file

    @cached_property
    def _own_bases(self) -> dict[str, str]:
        """The folders that a path may start from, each with the folder that takes its place in the target."""
        path, name = self._skill.path, self._layout.name(self._skill)
        return {parent(join(path, self._file)): parent(join(name, self._file)), path: name}

    @cached_property
    def _bases(self) -> dict[str, str]:
        above = (folder for folder in (".", *folders_above(self._skill.path)) if folder not in self._own_bases)
        return self._own_bases | dict.fromkeys(above, ".")

    def stranded(self, text: SourceText) -> Iterator[Reference]:
        for number, line in text.lines_with(_MAY_HOLD_PATH):
            for match in islice(_PATH.finditer(line), _MOST_ON_A_LINE):
                landing = self._lost_landing(match[1])
                if landing and not any(start <= match.start(1) < end for start, end in link_targets(line)):
                    place = self._layout.place(landing, self._skill)
                    yield Reference(
                        kind="path",
                        file=self._file,
                        line=number,
                        written=match[0],
                        status="unmendable" if place else self._layout.loss(landing),
                        skill=place[0].path if place else "",
                    )

    def _lost_landing(self, path: str) -> str | None:
        """The file that the path means in the source, unless it still leads there in the target."""
        if ".." not in path and join(parent(self._file), path) in self._layout.gathered(self._skill):
            return None  # as most do, it stays at home
        library, top = self._layout.library, path.removeprefix("./").partition("/")[0]
        # It may be written from the library's or a plugin's root; but `.claude/…` and the like mean the user's project.
        for base, deployed_base in (self._own_bases if top.startswith(".") else self._bases).items():
            if top != ".." and top not in library.names_in.get(base, (top,)):
                continue
            if os.path.isfile(f"{library.root}/{base}/{path}") and is_within(landing := join(base, path), "."):
                place = self._layout.place(landing, self._skill)
                return None if place and place[1] == join(deployed_base, path) else landing
        return None
