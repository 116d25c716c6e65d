"""Finding, from a file's content alone, the text that the host changes or runs."""

from tuiapp.core.model.data import Frontmatter
from tuiapp.core.model.facts import Role
from tuiapp.core.model.hazard import Hazard
from tuiapp.core.model.outline import Outline


def find_hazards(outline: Outline, frontmatter: Frontmatter, role: Role) -> tuple[Hazard, ...]:
    return tuple(Hazard("shell", number, line) for number, line in enumerate(outline.lines, 1) if " !`" in f" {line}")
