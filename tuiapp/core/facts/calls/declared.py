"""The calls that the host itself makes, from frontmatter."""

import re
from collections.abc import Iterator

from tuiapp.core.model.calls import Reference
from tuiapp.core.model.data import Frontmatter
from tuiapp.core.model.facts import Role

_ENTRY = re.compile(r"[^,\s]+")


def declared_calls(frontmatter: Frontmatter, role: Role) -> Iterator[Reference]:
    if role == "agent":
        for item in frontmatter.get("skills").items:
            for name in _ENTRY.findall(item.text):
                yield Reference(name, item.line, "explicit", "frontmatter", "skill", "preload", invokes=True)
    elif role != "support" and (name := frontmatter.get("agent").text.strip()):
        yield Reference(name, frontmatter.get("agent").line, "explicit", "frontmatter", "agent", "fork", invokes=True)
