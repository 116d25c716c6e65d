"""Wording for components and phases that the reports and the explorer share."""

import re
from collections import Counter
from collections.abc import Container

from tuiapp.core.base.text import one_line, plural
from tuiapp.core.model.component import Component
from tuiapp.core.model.layout import KIND_NOUNS, KINDS
from tuiapp.core.model.phase import Factor, Level, Phase

_MEASURES = {
    "conditionals": "conditionals",
    "tool_calls": "tools",
    "user_interactions": "questions",
    "state_variables": "variables",
    "prose_lines": "length",
    "node_count": "nodes",
    "branch_depth": "depth",
}
_SCRIPT = re.compile(r"(?<![\w.-])[\w.-]+\.(?:sh|py|[cm]?js|ts|rb|ps1)\b")
_WIDEST_TITLE = 44


def measure_title(name: str) -> str:
    return _MEASURES.get(name) or name.replace("_", " ")


def short_title(phase: Phase) -> str:
    if phase.is_whole_body:
        return "Main (the whole body)"
    title = f"{phase.title}: {phase.opening}" if phase.opening else phase.title
    return title if len(title) <= _WIDEST_TITLE else title[: _WIDEST_TITLE - 1].rstrip() + "…"


def line_range(phase: Phase) -> str:
    return f"{phase.line}-{phase.end_line}" if phase.end_line > phase.line else str(phase.line)


def level_words(level: Level | None) -> str:
    return level or "not measured"


def tangle_words(phase: Phase) -> str:
    """Such as `42 (medium)`."""
    return f"{int(phase.tangle)} ({phase.level})" if phase.level else level_words(None)


def factor_words(phase: Phase, most: int | None = None) -> str:
    """Such as `5 branches, 3 agents`, the weightiest first."""
    return ", ".join(map(_counted, phase.factors[:most]))


def _counted(factor: Factor) -> str:
    if factor.name == "depth":
        return f"depth {factor.count}"
    singular = "branch" if factor.name == "branches" else factor.name.removesuffix("s")
    return f"{factor.count:,} {singular if factor.count == 1 else factor.name}"


def what_runs(declared: list[Component]) -> str:
    """What hooks or servers run: a script by its name, else the command, address or prompt."""

    def worded(component: Component) -> str:
        field = component.frontmatter
        command = " ".join((field.text("command"), *(each.text for each in field.get("args").items))).strip()
        scripts = _SCRIPT.findall(command)
        text = scripts[-1] if scripts else command or field.text("url") or field.text("prompt") or field.text("type")
        matcher = field.text("matcher")
        return one_line(text)[:80] + (f" (on {matcher})" if matcher not in ("", "*") else "")

    return ", ".join(dict.fromkeys(map(worded, declared)))


def kind_counts(components: list[Component], kinds: Container[str] = KINDS) -> list[str]:
    counts = Counter([each.kind for each in components])
    return [plural(counts[kind], KIND_NOUNS[kind]) for kind in KINDS if counts[kind] and kind in kinds]
