"""Advice for a page that is still being written."""

import re
from collections.abc import Iterator

from tuiapp.core.base.errors import Unreadable
from tuiapp.core.base.text import holds_any, word_set
from tuiapp.core.checks.rule import Rule
from tuiapp.core.checks.wording import brief
from tuiapp.core.files.tree import FileTree
from tuiapp.core.model.component import Component
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.span import on_line
from tuiapp.core.syntax.fences import find_fences

EMPTY_BODY = Rule(
    "empty-body",
    "advice",
    "A body with no instructions",
    "The text below the frontmatter is what the model is told to do. Without any, it has only the name and the "
    "description to go on. Write the instructions.",
)
VAGUE_DESCRIPTION = Rule(
    "vague-description",
    "advice",
    "A description that says neither what nor when",
    "The model chooses a skill or agent by its description. One that only repeats the name, or has only words such as "
    "`helper` and `things`, gives it no reason to. Say what it does, and when to use it.",
)
MISSING_STEP = Rule(
    "missing-step",
    "advice",
    "A jump to a step that does not exist",
    "The text sends the model to a numbered step, phase or stage, and neither the file nor its supporting files have "
    "one of that number. This is usual after steps were added or removed. Mend the number.",
)
RULES = (EMPTY_BODY, VAGUE_DESCRIPTION, MISSING_STEP)

_VAGUE_VERBS = word_set("assists do does handle handles help helps manages processes works")
_EMPTY_WORDS = _VAGUE_VERBS | word_set(
    """a add agent all an and any assistant command custom data describe description documents files fixme for general
    goes good handy helper helpers helpful here is it kinds lots many misc my new of placeholder purpose simple skill
    some something stuff subagent tasks tbd that the thing things this to todo tool tools useful utilities utility
    various very wip with you your"""
)
_LONGEST_VAGUE = 100
_JUMP = re.compile(
    r"\b(?:go|jump|skip|return|proceed|continue|loop)(?: back| on| ahead| straight| directly)? to "
    r"[*_`]*((step|phase|stage) (\d+(?:\.\d+)*))(?![\w-]|\.\w)[*_`]*( (?:of|in|from)\b)?",
    re.IGNORECASE,
)
_STEP_WORDS = ("step ", "phase ", "stage ")
_DIGIT = re.compile(r"\d")
_LABEL = re.compile(r"(?:\b(?:step|phase|stage)s? |^[\s#>*_|-]*)(\d+(?:\.\d+)*)(?:\w? ?[-–&] ?(\d+))?", re.IGNORECASE)


def check_writing(component: Component, tree: FileTree) -> Iterator[Finding]:
    facts, frontmatter = component.facts, component.frontmatter
    if frontmatter.state not in ("ok", "absent"):
        return
    if facts.body_lines <= min(1, len(facts.headings)) and "hooks" not in frontmatter.fields:
        line = max(1, min(frontmatter.body_line, facts.lines))
        yield EMPTY_BODY.at(component.path, line, f"the {component.kind} has no instructions; write what to do")
    description = frontmatter.get("description")
    if _is_vague(description.text, component.name) and not frontmatter.text("when_to_use"):
        message = f"the description {brief(description.text.strip())} says neither what it does nor when to use it"
        yield VAGUE_DESCRIPTION.at(component.path, description, message)
    if facts.may_jump:
        yield from _missing_steps(component, tree)


def _is_vague(description: str, name: str) -> bool:
    if not description.strip() or len(description) > _LONGEST_VAGUE:
        return False
    words, own = (set(re.findall(r"\w+", each.lower().replace("_", " "))) for each in (description, name))
    # A verb and a word of the name, or two words of it, do say what it does.
    says_what = len(words & own) + (not _VAGUE_VERBS.isdisjoint(words)) > 1
    return description.strip() == name or (words <= _EMPTY_WORDS | own and not says_what)


def _missing_steps(component: Component, tree: FileTree) -> Iterator[Finding]:
    try:
        lines = tree.lines(component.path)
        jumps = list(_jumps(lines))
        known = _numbers(lines) if jumps else set()
        jumps = [(number, each) for number, each in jumps if not _is_among(each[3], known)]
        known = known.union(*(_numbers(tree.lines(page.path)) for page in component.support if jumps))
    except Unreadable:
        return
    for number, jump in jumps:
        # A file without phases of its own speaks of its caller's.
        own = re.compile(rf"[\s#*_-]*{jump[2]} \d" + r"|#* ?\d+[.)] " * (jump[2].lower() == "step"), re.IGNORECASE)
        if not _is_among(jump[3], known) and any(map(own.match, lines)):
            message = f"there is no {jump[1]} to go to; mend the number"
            yield MISSING_STEP.at(component.path, on_line(number, *jump.span(1)), message, jump[1].lower())


def _jumps(lines: list[str]) -> Iterator[tuple[int, re.Match[str]]]:
    """Those outside samples, and not to a step "of" something else."""
    fences = find_fences(lines, 0)
    for number, line in enumerate(lines, 1):
        for jump in _JUMP.finditer(line) if holds_any(line.lower(), _STEP_WORDS) else ():
            if not jump[4] and not any(first < number <= last for first, (_mark, last) in fences.items()):
                yield number, jump


def _numbers(lines: list[str]) -> set[str]:
    """The numbers that headings, list items and labels give to steps. A number in the midst of a line gives none."""
    found = set()
    for line in filter(_DIGIT.search, lines):
        label = _LABEL.search(line)
        if label and (line.startswith("#") or not re.search(r"[A-Za-z]{2}", line[: label.start()]) or "name=" in line):
            last = int(label[2][:3]) if label[2] and label[1].isdecimal() and len(label[1]) < 4 else 0
            found |= {label[1], *(map(str, range(int(label[1]), last + 1)) if last else ())}
    return found


def _is_among(number: str, known: set[str]) -> bool:
    """Step 2 is there if 2.1 is, and 2.1 may be the first item under 2."""
    return any(f"{each}.".startswith(f"{number}.") or number.startswith(f"{each}.") for each in known)
