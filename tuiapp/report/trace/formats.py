"""A run-through as text, Markdown and JSON."""

from collections.abc import Iterator

from tuiapp.core.analysis.trace.steps import ActionStep, Key, Root, Step
from tuiapp.core.analysis.trace.unfolding import unfold_all
from tuiapp.core.base.text import compact, one_line
from tuiapp.core.model.scope import Scope
from tuiapp.report.data import SCHEMA, Data
from tuiapp.report.tables import markdown_text, text_table
from tuiapp.report.trace.wording import condition, facts, obstacle, setting, totals_words, verb
from tuiapp.report.wording import level_words

_WIDEST = 110
_LEGEND = "Tokens are estimates. A total in brackets is that of an agent's own context."


def trace_text(root: Root, scope: Scope) -> str:
    unfolded = unfold_all(root)
    rows = [("Step", "Level", "Tokens", "So far", "Where")]
    for step in _visible(root, unfolded):
        notes = _notes(step, unfolded)
        text = "· " * (len(step.key) - 1) + one_line(_label(step) + (f": {notes}" if notes else ""))
        level = level_words(step.phase.level) if step.phase else ""
        tokens = "" if step.tokens is None else compact(step.tokens)
        cut = text if len(text) <= _WIDEST else text[: _WIDEST - 1] + "…"
        rows.append((cut, level, tokens, _so_far(step, unfolded), _where(step, scope)))
    table = text_table(rows, right={2, 3}) if root.children else ["The file cannot be read."]
    return "\n".join([f"{root.title}: {_totals(root)}", "", *table, "", _LEGEND])


def trace_markdown(root: Root, scope: Scope) -> str:
    unfolded = unfold_all(root)
    lines = [f"# {markdown_text(root.title)}", "", f"Tokens: {_totals(root)}. {_LEGEND}", ""]
    for step in _visible(root, unfolded):
        label, notes, so_far = markdown_text(_label(step)), _notes(step, unfolded), _so_far(step, unfolded)
        figures = (
            f"level {level_words(step.phase.level)}" if step.phase else "",
            "" if step.tokens is None else f"{compact(step.tokens)} tokens",
            so_far and f"so far {so_far}",
            _where(step, scope),
        )
        text = (label if step.action else f"**{label}**") + (f": {markdown_text(notes)}" if notes else "")
        lines.append(f"{'  ' * (len(step.key) - 1)}- {text} ({markdown_text(', '.join(filter(None, figures)))})")
    return "\n".join(lines)


def trace_data(root: Root, scope: Scope) -> Data:
    totals = root.totals
    return {
        "schema": SCHEMA,
        "totals": {
            "on_invocation": totals.on_invocation,
            "usual_run": totals.usual,
            "at_most": totals.at_most,
            "in_agents": totals.in_agents,
            "complete": totals.complete,
        },
        "root": _node(root, unfold_all(root), scope),
    }


def _node(step: Step, unfolded: set[Key], scope: Scope) -> Data:
    action = step.action
    is_elsewhere = action is not None and step.kind not in ("ask", "stop")
    path = action.target if action and is_elsewhere else step.page.path
    data: Data = {
        "kind": "ask" if step.kind == "stop" else step.kind,
        "title": step.phase.title if step.phase else step.title,
        "path": path and scope.shown(path),
        "line": None if path is None else 1 if is_elsewhere else step.line,
        "tokens": step.tokens or 0,
        "so_far": step.so_far[1] if step.so_far else None,
        "condition": step.condition or None,
    }
    if step.phase:
        factors = {each.name: each.count for each in step.phase.factors}
        data |= {"number": step.phase.number, "caption": step.title, "level": step.phase.level, "factors": factors}
    if isinstance(step, ActionStep):
        data |= {
            "from": {"path": scope.shown(step.page.path), "line": step.line, "text": step.sentence},
            "possible": step.action.possible,
            "own_context": step.action.own_context,
            "stops": step.kind == "stop",
            "cut": _cut(step, unfolded),
        }
    if step.component and step.kind != "read":
        data |= dict(setting(step.component))
    children = step.children if step.key in unfolded else []
    # A section only tidies the screen.
    flat = (each for child in children for each in (child.children if child.kind == "section" else [child]))
    return data | {"children": [_node(each, unfolded, scope) for each in flat]}


def _visible(step: Step, unfolded: set[Key]) -> Iterator[Step]:
    for child in step.children if step.key in unfolded else ():
        yield child
        yield from _visible(child, unfolded)


def _cut(step: Step, unfolded: set[Key]) -> str | None:
    if step.is_loop:
        return "loop"
    return "folded" if step.key not in unfolded and step.has_children else None


def _totals(root: Root) -> str:
    return " · ".join(f"{name} {figure}" for name, figure in totals_words(root.totals))


def _label(step: Step) -> str:
    kind = f"the {step.kind}" if step.kind in ("agent", "skill", "command") else ""
    return " ".join(filter(None, (step.phase.number if step.phase else "", verb(step), kind, step.title)))


def _notes(step: Step, unfolded: set[Key]) -> str:
    folded = "not unfolded here" if _cut(step, unfolded) == "folded" else ""
    return "; ".join(filter(None, (obstacle(step), condition(step), facts(step), folded)))


def _so_far(step: Step, unfolded: set[Key]) -> str:
    if not step.so_far:
        return ""
    total = compact(step.so_far[step.key not in unfolded])
    return f"[{total}]" if step.in_agent else total


def _where(step: Step, scope: Scope) -> str:
    return f"{scope.shown(step.page.path)}:{step.line}"
