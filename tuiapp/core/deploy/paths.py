"""Paths in prose and code that lead to a file in the source, and to nothing in the target.

Only their author knows from which folder they are meant, so they are reported and never rewritten.
"""

import os
import re
from collections.abc import Iterator
from itertools import islice

from tuiapp.core.deploy.layout import Layout
from tuiapp.core.deploy.library import Skill
from tuiapp.core.deploy.names import folders_above
from tuiapp.core.deploy.plan import Reference
from tuiapp.core.deploy.source_text import SourceText
from tuiapp.core.model.scope import is_within, join, parent
from tuiapp.core.read.links import link_targets

_ENDING = r"\.(?:md|ya?ml|json|sh|py|[cm]?js|ts|txt|csv|html|toml|template)\b"
_MAY_HOLD_PATH = re.compile(rf"/[\w.-]{{1,200}}{_ENDING}")
_PATH = re.compile(rf"(?<![\w/.:~}}-])(?:\$\{{CLAUDE_SKILL_DIR\}}/)?((?:[\w.-]++/)++[\w.-]{{1,200}}{_ENDING})")
_UPWARD_OR_HIDDEN = re.compile(r"\.[^/]")
_MOST_ON_A_LINE = 20


def stranded_paths(layout: Layout, skill: Skill, file: str, text: SourceText) -> Iterator[Reference]:
    for number, line in text.lines_with(_MAY_HOLD_PATH):
        for match in islice(_PATH.finditer(line), _MOST_ON_A_LINE):
            landing = _stranded(layout, skill, file, match[1])
            if landing and not any(start <= match.start(1) < end for start, end in link_targets(line)):
                place = layout.place(landing, skill)
                yield Reference(
                    kind="path",
                    file=file,
                    line=number,
                    written=match[0],
                    status="unmendable" if place else layout.loss(landing),
                    skill=place[0].path if place else "",
                )


def _stranded(layout: Layout, skill: Skill, file: str, path: str) -> str | None:
    """The file that the path means in the source, unless it still leads there in the target."""
    name = layout.name(skill)
    bases = {parent(join(skill.path, file)): parent(join(name, file)), skill.path: name}
    # It may be written from the library's or a plugin's root; but `.claude/…` and the like mean the user's project.
    if not _UPWARD_OR_HIDDEN.match(path):
        bases |= {folder: "." for folder in (".", *folders_above(skill.path)) if folder not in bases}
    for base, deployed_base in bases.items():
        if os.path.isfile(f"{layout.library.root}/{base}/{path}") and is_within(landing := join(base, path), "."):
            place = layout.place(landing, skill)
            return None if place and place[1] == join(deployed_base, path) else landing
    return None
