"""Calls that do not land."""

from collections.abc import Iterator

from tuiapp.core.checks.fixes import rewrite
from tuiapp.core.checks.rule import CheckContext, Rule
from tuiapp.core.checks.wording import brief, meant
from tuiapp.core.link.paths import is_declared
from tuiapp.core.model.calls import REDIRECT, Call, Wanted
from tuiapp.core.model.component import Component
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.layout import Plugin

MISSING_TARGET = Rule(
    "missing-target",
    "error",
    "A call to something that does not exist",
    "A call names an agent, skill or command that neither the host nor these files have, so it fails. The call leaves "
    "no doubt: it is a tool call or an `agent:` key, or the name has the prefix of a plugin here or the word "
    '"agent" or "skill" beside it. Built-in names and other plugins\' prefixed names are taken on trust.',
)
MISSING_NAME = Rule(
    "missing-name",
    "warning",
    "An instruction to use something that does not exist",
    "The text sends the model to a bare name that is not in these files. Unless the user has something of that name, "
    "the model improvises. A missing skill under an agent's `skills:` is skipped without a word.",
)
MISSING_PREFIX = Rule(
    "missing-prefix",
    "error",
    "A plugin's agent called without its prefix",
    "A plugin's agent is registered as `plugin:name`, with any subfolder between the two, and `subagent_type` must be "
    "that whole name, also inside the same plugin. Skills answer to their bare names.",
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
    "A redirect that the agent cannot follow itself",
    'A list of what an agent must not do says who does it instead, as in "Set prices (delegate to pricer)". The '
    "agent cannot make that call, so it can only name the other in its answer. That is often all that is meant.",
)
RULES = (
    *(MISSING_TARGET, MISSING_NAME, MISSING_PREFIX, WRONG_NAME, WRONG_KIND),
    *(USER_ONLY, MISSING_TOOL, CANNOT_COMPLY, IDLE_REDIRECT),
)

EXACT_ROUTES = ("agent-tool", "skill-tool", "fork", "preload")
"""Calls whose name reaches the host as it is written."""
_WANTED = {"agent-tool": "agent", "fork": "agent", "skill-tool": "skill", "preload": "skill", "slash": "command"}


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
            yield _missing(call, kinds.get((call.source, call.name), ""))
        elif target := context.components.get(call.target or ""):
            if finding := _misnamed(call, target, context):
                yield finding
            elif finding := _barred(call, caller, target, call.target in preloaded):
                barred.setdefault(finding.identity, finding)
        elif call.status == "external" and (finding := _mistyped_prefix(call, context.plugins[caller.plugin])):
            yield finding
    yield from barred.values()


def _missing(call: Call, stated_kind: Wanted) -> Finding:
    name = brief(call.name)
    is_near = call.nearest and meant(name.rpartition(":")[2], (call.nearest.rpartition(":")[2],))
    remedy = f"did you mean {call.nearest}?" if is_near else "add it or mend the name"
    kind = _WANTED.get(call.route, stated_kind)
    if call.route == "preload":
        rule, result = MISSING_NAME, "it is not preloaded"
    elif call.route in EXACT_ROUTES or ((stated_kind or ":" in call.name) and call.rule != REDIRECT):
        rule, result = MISSING_TARGET, "the call fails"
    else:
        rule, result = MISSING_NAME, "the model has to improvise"
    what = f"the {kind} {name}" if kind else name
    return rule.at(call.source, call.span, f"{what} does not exist, so {result}; {remedy}", name)


def _mistyped_prefix(call: Call, plugin: Plugin) -> Finding | None:
    """An unknown prefix is another plugin's, unless it is a slip away from the caller's own."""
    prefix, colon, rest = call.name.partition(":")
    if not colon or not is_declared(plugin) or prefix == plugin.name or not meant(prefix, (plugin.name,)):
        return None
    message = f"{call.name} is not found: the plugin's prefix is {plugin.prefix}; write {plugin.prefix}{rest}"
    return WRONG_NAME.at(call.source, call.span, message, call.name)


def _misnamed(call: Call, target: Component, context: CheckContext) -> Finding | None:
    name, right = call.name, target.host_name
    if call.as_written == "wrong-kind":
        if target.kind == "agent":
            message = f"{name} is an agent, not a skill, so it is not found; start it with the Agent tool as {right}"
        else:
            message = f"{name} is a {target.kind}, not an agent, so it is not found; invoke it with the Skill tool"
        return WRONG_KIND.at(call.source, call.span, message, name)
    if call.route not in EXACT_ROUTES and call.route != "slash":
        return None  # from prose, the model finds the right name in its listing
    home = context.plugins[target.plugin]
    if home.layout in ("plugin", "library") and not is_declared(home):
        return None  # its names depend on how it is installed
    if call.as_written == "needs-prefix":
        message = f"the agent type {name} is not found: a plugin's agent needs its prefix; write {right}"
        fix = rewrite(f"Write {right}", call.source, call.span, name, right) if call.rule == "call-syntax" else None
        return MISSING_PREFIX.at(call.source, call.span, message, name, fix)
    answers_to_it = target.kind == "skill" and home.layout != "plugin" and name == target.frontmatter.text("name")
    if call.as_written in ("wrong-prefix", "other-name") and not answers_to_it:
        message = f"{name} is not found: the host registers that {target.kind} under the name {right}; write that"
        return WRONG_NAME.at(call.source, call.span, message, name)
    return None


def _barred(call: Call, caller: Component, target: Component, is_preloaded: bool) -> Finding | None:
    is_exact = call.route in EXACT_ROUTES
    in_prose = IDLE_REDIRECT if call.rule == REDIRECT else CANNOT_COMPLY
    if target.user_only and (is_exact or not target.frontmatter.bars_everyone):
        result = "cannot be preloaded" if call.route == "preload" else "is refused by the Skill tool"
        message = (
            f"{target.host_name} {result}: it sets disable-model-invocation, so only the user can invoke it; "
            "remove that key, or have the user type it"
        )
        return (USER_ONLY if is_exact else in_prose).at(call.source, call.span, message, target.host_name)
    tool = "Agent" if target.kind == "agent" else "Skill"
    # An agent's lack of the Agent tool is a finding of its chain.
    if is_preloaded or call.route == "fork" or caller.kind == target.kind == "agent" or caller.has_tool(tool):
        return None
    remedy = f"add {tool} to tools" if caller.kind == "agent" else f"take {tool} out of disallowed-tools"
    message = f"{caller.name} cannot invoke {target.host_name}: it has no {tool} tool; {remedy}"
    return (MISSING_TOOL if is_exact else in_prose).at(call.source, call.span, message, tool)
