"""What to say about the component, file, key, event or tool under a cursor."""

import re

from msgspec import Struct

from tuiapp.core.analysis.context.cost import cost_of
from tuiapp.core.analysis.context.tools import agent_tools
from tuiapp.core.base.text import compact, one_line
from tuiapp.core.host import meanings
from tuiapp.core.model.component import Component
from tuiapp.core.model.snapshot import Snapshot
from tuiapp.core.model.span import Span
from tuiapp.ide import schema
from tuiapp.ide.cursor import Cursor, slot_at
from tuiapp.ide.navigation import callers_of, is_likely, meant, occurrence_at, owner_of

_MOST_CALLERS = 8
_MOST_CHARACTERS = 600
_MARKUP = re.compile(r"[\\`*_\[\]<>&~|#$]|^[-+=]|(?<=\d)[.)](?= )")


class Hover(Struct, frozen=True):
    span: Span
    markdown: str


def hover(cursor: Cursor) -> Hover | None:
    word, span = cursor.word(r"[\w-]+")
    if text := word and _meaning(cursor, word):
        return Hover(span, f"**{escaped(word)}**\n\n{text}")
    snapshot, found = cursor.snapshot, occurrence_at(cursor)
    if not found or not is_likely(found):
        return None
    if (component := snapshot.components.get(meant(snapshot, found.target))) and component.is_markdown:
        return Hover(found.span, _about(snapshot, component))
    owner = owner_of(snapshot, found.target)
    pages = [each for each in owner.support if each.path == found.target] if owner else []
    cost = "".join(f"\n\nTokens: {compact(each.facts.tokens)} when it is read" for each in pages)
    return Hover(found.span, f"**{escaped(snapshot.scope.shown(found.target))}**{cost}")


def escaped(text: str) -> str:
    """A user's text on one line, as Markdown that shows just that text."""
    text = one_line(text)
    return _MARKUP.sub(r"\\\g<0>", text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]}…")


def _meaning(cursor: Cursor, word: str) -> str:
    if word in meanings.VARIABLES:
        return meanings.VARIABLES[word]
    kind = schema.file_kind(cursor.snapshot, cursor.path)
    if not kind or not (slot := slot_at(cursor)):
        return ""
    if not slot.is_key:
        return schema.tool_text(word) if schema.names_tools(slot.keys) else ""
    ignored = "" if slot.keys else schema.why_ignored(cursor.snapshot, cursor.path, word)
    if ignored:
        return ignored
    values = schema.values_at(kind, (*slot.keys, word))
    choices = ", ".join(f"`{each}`" for each, text in values.items() if not text)
    text = schema.keys_at(kind, slot.keys).get(word, "")
    return f"{text}\n\nValues: {choices}" if text and choices else text


def _about(snapshot: Snapshot, component: Component) -> str:
    cost, callers = cost_of(snapshot, component), [each.host_name for each in callers_of(snapshot, component)]
    tokens = f"{compact(cost.always)} always, {compact(cost.on_invocation)} on invocation"
    if component.kind == "agent":
        tools = f"Tools: {escaped(agent_tools(component).summary)}"
    else:
        approved = ", ".join(component.frontmatter.entries("allowed-tools", spaces=True))
        tools = approved and f"Tools that need no prompt: {escaped(approved)}"
    more = f" and {len(callers) - _MOST_CALLERS} more" if len(callers) > _MOST_CALLERS else ""
    paragraphs = (
        f"**{escaped(component.host_name)}** ({component.kind})",
        escaped(component.description),
        f"It does not load: {escaped(component.obstacle.reason)}" if component.obstacle else "",
        f"Tokens: {tokens}" + (f", {compact(cost.on_demand)} on demand" if cost.on_demand else ""),
        tools,
        f"Called by: {escaped(', '.join(callers[:_MOST_CALLERS]))}{more}" if callers else "Nothing here calls it.",
    )
    return "\n\n".join(filter(None, paragraphs))
