"""Size, portability and unused files."""

import re
from collections.abc import Iterator

from tuiapp.core.checks.rule import Rule
from tuiapp.core.checks.wording import brief, listed
from tuiapp.core.host.context import COMPACTION_TOKENS, DESCRIPTION_CHARACTERS
from tuiapp.core.host.frontmatter import ADVISED_LINES, PORTABLE_DESCRIPTION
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
NOT_PORTABLE = Rule(
    "not-portable",
    "advice",
    "A skill that other hosts would refuse",
    "The Agent Skills specification is stricter than Claude Code. It requires a `name` of up to 64 lower-case letters, "
    f"digits and single hyphens that equals the folder's name, and a description of at most {PORTABLE_DESCRIPTION:,} "
    "characters.",
)
UNREFERENCED = Rule(
    "unreferenced-file",
    "advice",
    "Supporting files that nothing leads to",
    "The model learns of a supporting file only when the skill, or a page that it leads to, names it. Link the file "
    "or remove it.",
)
RULES = (LONG_SKILL, NOT_PORTABLE, UNREFERENCED)

_PORTABLE_NAME = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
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
    if path.endswith("SKILL.md") and component.frontmatter.state == "ok":
        yield from _portability(component)
    unused = [from_folder(page.path, component.folder) for page in component.support if not page.referred]
    if unused := [name for name in unused if not _FOR_PEOPLE.search(name)]:
        yield UNREFERENCED.at(path, 1, f"nothing in the skill leads to {listed(unused, most=4)}")


def _portability(skill: Component) -> Iterator[Finding]:
    name, description = skill.frontmatter.get("name"), skill.frontmatter.get("description")
    folder = skill.folder.rpartition("/")[2]
    problem = ""
    if not name.text:
        problem = "it has no name"
    elif len(name.text) > 64 or not _PORTABLE_NAME.fullmatch(name.text):
        problem = f"the name {brief(name.text)} is not up to 64 lower-case letters, digits and single hyphens"
    elif folder not in (name.text, "."):
        problem = f"the name {name.text} differs from its folder, {folder}"
    if problem:
        yield NOT_PORTABLE.at(skill.path, name, f"other hosts may refuse the skill: {problem}", "name")
    if PORTABLE_DESCRIPTION < len(description.text.strip()) <= DESCRIPTION_CHARACTERS:
        message = f"other hosts may refuse the skill: its description has over {PORTABLE_DESCRIPTION:,} characters"
        yield NOT_PORTABLE.at(skill.path, description, message, "description")
