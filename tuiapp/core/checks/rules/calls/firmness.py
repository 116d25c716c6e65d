"""How sure it is that a call is an order. The graph can bear a doubtful edge, but an alarm cannot."""

import re
from itertools import pairwise

from tuiapp.core.facts.calls.cues import CLASSES, EAST_ASIAN, words_of
from tuiapp.core.facts.calls.passages import setting_of
from tuiapp.core.link.wording.evidence import is_hedged
from tuiapp.core.link.wording.features import CANCELLING, features_of
from tuiapp.core.link.wording.sentence import Use, read_use
from tuiapp.core.model.calls import REDIRECT, Call, Passage
from tuiapp.core.model.component import Component, per_component

_EXACT_ROUTES = ("agent-tool", "skill-tool", "fork", "preload")
_DOUBTS = CANCELLING | {"heading: next steps", "lead-in: next steps", "name: in a prompt", "passage: text to print"}
_PASSES_ON = frozenset({"hand", "handoff", "hand-off", "route", "forward", "escalate", "redirect", "chain"})
_ABOUT_SYNTAX = frozenset({"syntax", "allows", "permits", "restricts", "denies", "means", "notation", "permissions"})
_INDEFINITE = frozenset({"a", "an", "one", "two", "three", "four", "five", "each", "another", "multiple", "several"})
_OCCASIONS = frozenset({"if", "when", "unless", "to", "for"})
_REMEDIES = frozenset(
    {"fix", "remedy", "remediation", "solution", "resolution", "workaround", "recovery", "hint", "tip"}
)
_COLLEAGUES = re.compile(
    r"\bcollaborat|\b(?:work|interact|integrat|coordinat|pair|relationship)\w* (?:well |closely )?with"
    r"(?:\W*$| (?:other |the other )?(?:sub-?)?(?:agents|skills|specialists)\b)",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"[\s>]*\d")
_MORE_NAMES = re.compile(r", ?[\w-]+ ?[,)]")


def wording_of(call: Call, caller: Component) -> Use | None:
    """The call in its sentence. None for frontmatter."""
    passages = next(facts.passages for path, facts in caller.documents() if path == call.source)
    for passage in _passages_by_line(caller).get((call.source, call.line), ()):
        for each in passage.references:
            if passage.span_of(each).holds(call.line, call.span.column):
                return read_use(each, passage.kind, passage.text, setting_of(passages, passage.parent))
    return None


@per_component
def _passages_by_line(caller: Component) -> dict[tuple[str, int], list[Passage]]:
    found: dict[tuple[str, int], list[Passage]] = {}
    for path, facts in caller.documents():
        for passage in (each for each in facts.passages if each.text and each.references):
            for line in range(passage.line, passage.line + passage.text.count("\n") + 1):
                found.setdefault((path, line), []).append(passage)
    return found


def is_exact(call: Call) -> bool:
    """Whether the name reaches the host as it is written."""
    return call.route in _EXACT_ROUTES and call.evidence in ("frontmatter", "syntax", "prefixed")


def is_order(call: Call, caller: Component) -> bool:
    """Whether the text plainly tells its reader to start this component: not a roster, an aside or a lesson."""
    use = wording_of(call, caller)
    if not use:
        return call.evidence == "frontmatter"
    if call.evidence == "syntax":
        return not _explains_syntax(use)
    if call.rule == REDIRECT or call.evidence == "prose" or not use.is_governed:
        return False
    words = (*use.sentence.before, *use.sentence.after)
    is_offer = not {"may", "advice"}.isdisjoint(map(CLASSES.get, use.sentence.before))
    is_label = use.sentence.before[:2] in (["trigger", ":"], ["triggers", ":"])
    if is_offer or is_label or is_hedged(use) or _lists_colleagues(use) or not _ABOUT_SYNTAX.isdisjoint(words):
        return False
    return _DOUBTS.isdisjoint(features_of(use, "agent" if call.wanted == "agent" else "skill"))


def is_own_step(call: Call, caller: Component) -> bool:
    """An order that the caller must carry out itself. It can hand work on just by naming the other in its answer."""
    if not is_order(call, caller):
        return False
    use = wording_of(call, caller)
    if not use or is_exact(call):
        return True
    words = (*use.sentence.before, *use.sentence.after)
    return "stop" not in words and _PASSES_ON.isdisjoint(use.sentence.before) and not _is_remedy(call, use)


def is_subagent_type(call: Call, caller: Component) -> bool:
    """As against shorthand such as `Task(name)`, which the model has to turn into a call."""
    use = wording_of(call, caller)
    if not use:
        return True
    return "type" in use.passage.text[use.reference.start - use.reference.sigil : use.reference.start].lower()


def may_be_for_the_user(call: Call, caller: Component) -> bool:
    """An order such as "if it is missing, run /setup" is as likely a thing to tell the user, who can type it."""
    use = wording_of(call, caller) if call.route == "slash" else None
    if not use or not use.sentence.verb or use.sentence.verb.kind == "start":
        return False
    if use.sentence.verb.kind == "use" and not use.reference.labelled:
        return True
    words = (*use.sentence.before, *use.sentence.after)
    # In Chinese, Japanese and Korean the form of the verb does not show who is to act.
    line = use.sentence.line_before + use.sentence.line_after
    return bool(not line.isascii() and re.search(f"[{EAST_ASIAN}]", line)) or not _OCCASIONS.isdisjoint(words)


def describes_helper(use: Use) -> bool:
    """Such as "a `fact-check` subagent" or "`review` subagents", which say what the helpers are to do."""
    noun = "".join(use.sentence.after[:1])
    is_some = not _INDEFINITE.isdisjoint(use.sentence.before[-2:])
    return "agent" in noun and (is_some or noun.endswith("s"))


def _lists_colleagues(use: Use) -> bool:
    """An entry under "Works with" says who does what, whatever its verb. A numbered one is still a step."""
    if use.passage.kind not in ("item", "row") or _NUMBERED.match(use.passage.text):
        return False
    return any(map(_COLLEAGUES.search, (*use.setting.leads[:1], *use.setting.headings[:1])))


def _is_remedy(call: Call, use: Use) -> bool:
    """A command after a label such as "Fix:", or in a column of that title, is for the user to type."""
    if call.route != "slash":
        return False
    labels = {word for word, following in pairwise(use.sentence.before) if following == ":"}
    return not _REMEDIES.isdisjoint((*labels, *words_of(use.column_title)))


def _explains_syntax(use: Use) -> bool:
    """Such as "`Agent(a, b)` allows two types", where a sentence speaks of call syntax or it holds a list of names."""
    text, reference = use.passage.text, use.reference
    if reference.form != "syntax":
        return False
    if text[reference.start - 1] == "(" and _MORE_NAMES.match(text, reference.end):
        return True
    if use.passage.kind == "code":
        return False
    is_subject = not use.sentence.before and use.sentence.after[:1] not in ([], ["—"], [":"], ["to"], ["for"], ["with"])
    speaks_of_it = not _ABOUT_SYNTAX.isdisjoint((*use.sentence.before, *use.sentence.after[:6]))
    return speaks_of_it or (is_subject and use.passage.kind == "paragraph" and use.sentence.after[0].endswith("s"))
