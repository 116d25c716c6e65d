"""Calls that do not land."""

from collections.abc import Iterator

from tuiapp.core.checks.fixes import rewrite
from tuiapp.core.checks.rule import CheckContext, Rule, graded
from tuiapp.core.checks.rules.calls import missing
from tuiapp.core.checks.rules.calls.elsewhere import is_outside
from tuiapp.core.checks.rules.calls.firmness import (
    describes_helper,
    is_exact,
    is_order,
    is_own_step,
    is_subagent_type,
    may_be_for_the_user,
    wording_of,
)
from tuiapp.core.checks.rules.install_steps import has_own_installer
from tuiapp.core.checks.wording import meant
from tuiapp.core.host.built_ins import BUILT_IN_AGENTS
from tuiapp.core.link.paths import is_declared
from tuiapp.core.model.calls import Call
from tuiapp.core.model.component import Component
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.layout import Plugin

MISSING_PREFIX = Rule(
    "missing-prefix",
    "error",
    "A plugin's agent called without its prefix",
    "A plugin's agent is registered as `plugin:name`, with any subfolder between the two, and `subagent_type` must be "
    "that whole name, also inside the same plugin. Skills answer to their bare names. Where the name is "
    "not given as `subagent_type`, the model may correct it, so it is a warning.",
)
WRONG_NAME = Rule(
    "wrong-name",
    "warning",
    "A call by a name that the host does not register",
    "The target exists, but under another name. The prefix is the manifest's `name`, not the folder's. An agent goes "
    "by the `name` in its frontmatter, and a command by its file and subfolders.",
)
WRONG_KIND = Rule(
    "wrong-kind",
    "warning",
    "A skill called as an agent, or an agent as a skill",
    "The Agent tool and `agent:` take only agents. The Skill tool, `/name` and `skills:` take only skills and "
    "commands.",
)
USER_ONLY = Rule(
    "user-only",
    "error",
    "A call to a skill that only the user may invoke",
    "The Skill tool refuses a skill or command with `disable-model-invocation: true`, even when another skill asks for "
    "it, and an agent cannot preload it. Remove the key, or tell the user to type the command.",
)
MISSING_TOOL = Rule(
    "missing-tool",
    "error",
    "A caller without the tool for the call",
    "An agent with a `tools` list needs `Agent` (or `Task`) in it to start another agent, and `Skill` to invoke a "
    "skill or command. Add the tool, or preload the skill under `skills:`.",
)
CANNOT_COMPLY = Rule(
    "cannot-comply",
    "warning",
    "An instruction that the caller cannot follow",
    "The text tells the model to delegate or to use a skill, but the agent lacks the Agent or Skill tool, or only the "
    "user may invoke that skill. The model skips the step or does the work itself.",
)
IDLE_REDIRECT = Rule(
    "idle-redirect",
    "advice",
    "A hand-over that the caller cannot make itself",
    'A roster, a hand-off or a list of forbidden work says who does something, as in "Set prices (delegate to '
    'pricer)". The caller cannot make that call, so it can only name the other in its answer. That is often all that '
    "is meant.",
)
RULES = (
    *(*missing.RULES, MISSING_PREFIX, WRONG_NAME, WRONG_KIND),
    *(USER_ONLY, MISSING_TOOL, CANNOT_COMPLY, IDLE_REDIRECT),
)


def check_calls(caller: Component, calls: tuple[Call, ...], context: CheckContext) -> Iterator[Finding]:
    """Each line with a wrong name is a finding. What one edit of frontmatter mends is a finding once a file."""
    barred: dict[tuple[str, str, str], Finding] = {}
    preloaded = {call.target for call in calls if call.route == "preload"}
    kinds = {(call.source, call.name): call.wanted for call in calls if call.wanted not in ("", "command", "file")}
    for call in calls:
        if call.relation != "invokes" or call.route in ("read", "prompt-file"):
            continue
        if call.route == "fork" and not caller.forks:
            continue
        if call.status == "missing":
            if not is_outside(call.name, caller, context):
                yield missing.missing_finding(call, caller, kinds.get((call.source, call.name), ""), context)
        elif target := context.components.get(call.target or ""):
            if finding := _misnamed(call, caller, target, context):
                yield finding
            elif finding := _barred(call, caller, target, call.target in preloaded):
                barred.setdefault(finding.identity, finding)
        elif call.status == "external" and (finding := _mistyped_prefix(call, context.plugins[caller.plugin])):
            yield finding
    yield from barred.values()


def _mistyped_prefix(call: Call, plugin: Plugin) -> Finding | None:
    """An unknown prefix is another plugin's, unless it is a slip away from the caller's own."""
    prefix, colon, rest = call.name.partition(":")
    if not colon or not is_declared(plugin) or prefix == plugin.name or not meant(prefix, (plugin.name,)):
        return None
    message = f"{call.name} is not found: the plugin's prefix is {plugin.prefix}; write {plugin.prefix}{rest}"
    return WRONG_NAME.at(call.source, call.span, message, call.name)


def _misnamed(call: Call, caller: Component, target: Component, context: CheckContext) -> Finding | None:
    name, right = call.name, target.host_name
    if call.as_written == "wrong-kind":
        if target.kind == "agent":
            message = f"{name} is an agent, not a skill, so it is not found; start it with the Agent tool as {right}"
        else:
            message = f"{name} is a {target.kind}, not an agent, so it is not found; invoke it with the Skill tool"
        finding, use = WRONG_KIND.at(call.source, call.span, message, name), wording_of(call, caller)
        # In prose it may be a subagent that is to follow the skill, or another plugin's namesake.
        is_loose = not is_exact(call) and (target.plugin != caller.plugin or bool(use and describes_helper(use)))
        return finding if is_order(call, caller) and not is_loose else graded(finding, "advice")
    if call.route == "prose":
        return None  # from prose, the model finds the right name in its listing
    home = context.plugins[target.plugin]
    if home.layout in ("plugin", "library") and not is_declared(home):
        return None  # its names depend on how it is installed
    if call.as_written == "needs-prefix":
        if has_own_installer(context.tree, home):
            return None
        message = f"the agent type {name} is not found: a plugin's agent needs its prefix; write {right}"
        fix = rewrite(f"Write {right}", call.source, call.span, name, right) if call.rule == "call-syntax" else None
        if built_in := next((each for each in BUILT_IN_AGENTS if each.lower() == name.lower()), None):
            message = f"{name} starts the built-in {built_in} agent, not the plugin's; for that, write {right}"
            return graded(
                WRONG_NAME.at(call.source, call.span, message, name), "advice" if name == built_in else "warning"
            )
        finding = MISSING_PREFIX.at(call.source, call.span, message, name, fix)
        if not is_order(call, caller) or call.evidence != "syntax":
            return graded(finding, "advice")
        return finding if is_subagent_type(call, caller) else graded(finding, "warning")
    answers_to_it = target.kind == "skill" and home.layout != "plugin" and name == target.frontmatter.text("name")
    if call.as_written in ("wrong-prefix", "other-name") and not answers_to_it:
        message = f"{name} is not found: the host registers that {target.kind} under the name {right}; write that"
        finding = WRONG_NAME.at(call.source, call.span, message, name)
        return graded(finding, "advice") if call.evidence == "syntax" and not is_order(call, caller) else finding
    return None


def _barred(call: Call, caller: Component, target: Component, is_preloaded: bool) -> Finding | None:
    if target.user_only and (is_exact(call) or not target.frontmatter.bars_everyone):
        result = "cannot be preloaded" if call.route == "preload" else "is refused by the Skill tool"
        message = (
            f"{target.host_name} {result}: it sets disable-model-invocation, so only the user can invoke it; "
            "remove that key, or have the user type it"
        )
        rule = IDLE_REDIRECT if may_be_for_the_user(call, caller) else by_firmness(call, caller, USER_ONLY)
        return rule.at(call.source, call.span, message, target.host_name)
    tool = "Agent" if target.kind == "agent" else "Skill"
    # An agent's lack of the Agent tool is a finding of its chain.
    if is_preloaded or call.route == "fork" or caller.kind == target.kind == "agent" or caller.has_tool(tool):
        return None
    remedy = f"add {tool} to tools" if caller.kind == "agent" else f"take {tool} out of disallowed-tools"
    message = f"{caller.name} cannot invoke {target.host_name}: it has no {tool} tool; {remedy}"
    return by_firmness(call, caller, MISSING_TOOL).at(call.source, call.span, message, tool)


def by_firmness(call: Call, caller: Component, error: Rule) -> Rule:
    """The rule for a call that the caller is not able to make."""
    return IDLE_REDIRECT if not is_own_step(call, caller) else error if is_exact(call) else CANNOT_COMPLY
