"""Calls to a name that no component has, graded by what shows that it is meant as one."""

from tuiapp.core.checks.rule import CheckContext, Rule
from tuiapp.core.checks.rules.calls.elsewhere import is_role, outside_plugins
from tuiapp.core.checks.rules.calls.firmness import describes_helper, is_exact, is_order, is_subagent_type, wording_of
from tuiapp.core.checks.wording import brief, meant
from tuiapp.core.link.wording.evidence import sounds_like_role
from tuiapp.core.link.wording.sentence import FIRM, Use
from tuiapp.core.model.calls import REDIRECT, Call, Wanted
from tuiapp.core.model.component import Component
from tuiapp.core.model.finding import Finding

MISSING_TARGET = Rule(
    "missing-target",
    "error",
    "A call to something that does not exist",
    "A call names an agent, skill or command that neither the host nor these files have, so it fails. The call leaves "
    "no doubt: it is a tool call or an `agent:` key, or an order with the prefix of a plugin here. Built-in names, "
    "other plugins' prefixed names and outside dependencies are taken on trust.",
)
MISSING_NAME = Rule(
    "missing-name",
    "warning",
    "An instruction to use something that does not exist",
    "The text plainly sends the model to a component that is not in these files, or to nearly the name of one that is. "
    "Unless the user has something of that name, the model improvises. A missing skill under an agent's `skills:` is "
    "skipped without a word. List what is installed apart under `external_names` in the settings.",
)
UNKNOWN_NAME = Rule(
    "unknown-name",
    "advice",
    "A name that may mean a missing component",
    "No component has the name, but it may be an entry in a list, a label for an ad-hoc subagent, a program, part of "
    "a lesson, or something from a plugin that this one depends on.",
)
RULES = (MISSING_TARGET, MISSING_NAME, UNKNOWN_NAME)

_REFERENCE_FOLDERS = ("/references/", "/reference/", "/docs/", "/resources/")
_WANTED = {"agent-tool": "agent", "fork": "agent", "skill-tool": "skill", "preload": "skill", "slash": "command"}


def missing_finding(call: Call, caller: Component, stated_kind: Wanted, context: CheckContext) -> Finding:
    """`stated_kind` is what any line of the same file says that the name is."""
    name = brief(call.name)
    is_near = bool(call.nearest and meant(name.rpartition(":")[2], (call.nearest.rpartition(":")[2],)))
    remedy = f"did you mean {call.nearest}?" if is_near else "add it or mend the name"
    kind, use = _WANTED.get(call.route, stated_kind), wording_of(call, caller)
    if ":" in call.name:
        rule = _for_prefixed(call, caller, kind, use)
    elif _may_lie_elsewhere(call, caller, context):
        rule = UNKNOWN_NAME
    else:
        rule = _for_bare(call, caller, kind, use, context)
    what = f"the {kind} {name}" if kind else name
    if rule is UNKNOWN_NAME and not is_near:
        return rule.at(call.source, call.span, f"{what} is not in these files; if it should be, {remedy}", name)
    if rule is MISSING_TARGET and call.route != "preload":
        return rule.at(call.source, call.span, f"{what} does not exist, so the call fails; {remedy}", name)
    result = "it is not preloaded" if call.route == "preload" else "the model has to improvise"
    return MISSING_NAME.at(call.source, call.span, f"{what} does not exist, so {result}; {remedy}", name)


def _for_prefixed(call: Call, caller: Component, kind: str, use: Use | None) -> Rule:
    verb = use.sentence.verb if use else None
    if kind or (verb and verb.kind in FIRM):
        return MISSING_TARGET if is_order(call, caller) else MISSING_NAME
    # Labels, events and a project's scripts have prefixes too.
    is_object = use and verb and verb.reach == "direct" and use.sentence.before[-1:] != ['"']
    return MISSING_NAME if is_object and is_order(call, caller) else UNKNOWN_NAME


def _may_lie_elsewhere(call: Call, caller: Component, context: CheckContext) -> bool:
    """Reference pages often describe some other system, and what a plugin depends on cannot be seen from here."""
    is_reference = call.source != caller.path and any(each in call.source for each in _REFERENCE_FOLDERS)
    return is_reference or bool(outside_plugins(context.plugins[caller.plugin], context))


def _for_bare(call: Call, caller: Component, kind: str, use: Use | None, context: CheckContext) -> Rule:
    if not use:
        return MISSING_TARGET
    if not is_order(call, caller) and not (call.rule == REDIRECT and use.reference.labelled):
        return UNKNOWN_NAME
    if is_exact(call) and (kind != "agent" or is_subagent_type(call, caller)):
        return MISSING_TARGET
    if kind in ("skill", "command"):
        return MISSING_NAME
    # A program or a function is invoked too, and an event is dispatched.
    is_component = kind or sounds_like_role(call.name) or not {"spawn", "delegate"}.isdisjoint(use.sentence.before)
    is_ad_hoc = describes_helper(use) or is_role(call.name, caller, context)
    return MISSING_NAME if is_component and not is_ad_hoc else UNKNOWN_NAME
