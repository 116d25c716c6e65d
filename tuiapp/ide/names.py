"""Which names a component may take."""

import re

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.base.text import slug
from tuiapp.core.host.frontmatter import BOOLEANS
from tuiapp.core.link.names.index import fold
from tuiapp.core.model.snapshot import Snapshot

_NAME = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
_LONGEST = 64


def require_valid(name: str) -> None:
    """Raises `SkillscapeError` with the reason."""
    if len(name) > _LONGEST:
        raise SkillscapeError(f"the name is not valid: it has {len(name)} characters, and the limit is {_LONGEST}")
    if not _NAME.fullmatch(name) or name != name.lower():
        hint = f", as in '{slug(name)}'" if slug(name) else ""
        raise SkillscapeError(f"'{name}' is not a valid name: use lower-case letters, digits and single hyphens{hint}")
    if name in (*BOOLEANS, "null") or not any(map(str.isalpha, name)):
        raise SkillscapeError(f"'{name}' is not a valid name: YAML would not read it as text")


def require_free(snapshot: Snapshot, plugin: str, kind: str, name: str, own: str = "") -> None:
    """Skills and commands share their names, and agents have their own. `own` is the id of the one being renamed."""
    for each in snapshot.components_by_plugin.get(plugin, ()):
        is_rival = each.is_markdown and each.id != own and (each.kind == "agent") == (kind == "agent")
        if is_rival and fold(each.name) == fold(name):
            raise SkillscapeError(f"the name '{name}' is taken by the {each.kind} {snapshot.scope.shown(each.path)}")
