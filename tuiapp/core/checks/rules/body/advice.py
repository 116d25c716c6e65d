"""Size and unused files."""

import re
from collections.abc import Iterator

from tuiapp.core.checks.rule import Rule
from tuiapp.core.checks.wording import listed
from tuiapp.core.host.context import COMPACTION_TOKENS
from tuiapp.core.host.frontmatter import ADVISED_LINES
from tuiapp.core.link.paths import from_folder
from tuiapp.core.model.component import Component
from tuiapp.core.model.finding import Finding

LONG_SKILL = Rule(
    "long-skill",
    "advice",
    "A long skill or command",
    f"The whole body stays in context once it is invoked, and compaction keeps only its first "
    f"{COMPACTION_TOKENS:,} tokens. The Agent Skills specification advises fewer than {ADVISED_LINES} lines. Move "
    f"detail to supporting files.",
)
UNREFERENCED = Rule(
    "unreferenced-file",
    "advice",
    "Supporting files that nothing leads to",
    "The model learns of a supporting file only when the skill, or a page that it leads to, names it. Link the file "
    "or remove it.",
)
RULES = (LONG_SKILL, UNREFERENCED)

_FOR_PEOPLE = re.compile(
    r"(?:^|/)(?:(?:readme|changelog|license|contributing|notice)[^/]*$|(?:tests?|evals)/)", re.IGNORECASE
)


def check_advice(component: Component) -> Iterator[Finding]:
    facts, path = component.facts, component.path
    if facts.lost_from:
        message = f"the body has about {facts.tokens:,} tokens, and compaction drops all from this line on"
        yield LONG_SKILL.at(path, facts.lost_from, f"{message}; move detail to supporting files")
    elif component.kind == "skill" and facts.lines > ADVISED_LINES:
        message = f"the skill has {facts.lines:,} lines, and under {ADVISED_LINES} is advised"
        yield LONG_SKILL.at(path, ADVISED_LINES, f"{message}; move detail to supporting files")
    unused = [from_folder(page.path, component.folder) for page in component.support if not page.referred]
    if unused := [name for name in unused if not _FOR_PEOPLE.search(name)]:
        yield UNREFERENCED.at(path, 1, f"nothing in the skill leads to {listed(unused, most=4)}")
