"""What in a file may name a component."""

import re

from tuiapp.core.model.calls import Reference
from tuiapp.core.model.data import Frontmatter
from tuiapp.core.model.facts import Role
from tuiapp.core.model.outline import Outline

_CALL = re.compile(r"""(?:subagent_type\s*[:=]\s*|Skill\()["']?([\w:-]+)""")


def find_references(outline: Outline, frontmatter: Frontmatter, role: Role) -> tuple[Reference, ...]:
    lines = enumerate(outline.lines, 1)
    return tuple(Reference(name, number, "call-syntax") for number, line in lines for name in _CALL.findall(line))
