"""Tools that an agent or a fork lists or is told to use, and does not have."""

import re
from collections.abc import Iterator

from tuiapp.core.checks.rule import CheckContext, Rule, graded, own_body, part_of
from tuiapp.core.checks.wording import brief, listed
from tuiapp.core.host.tools import SHELL_TOOLS, WRITING_TOOLS, tool_name
from tuiapp.core.model.component import Component
from tuiapp.core.model.facts import Hazard
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.tools import is_subagent, may_lose_in_background, why_lacking, why_withheld

WITHHELD_TOOL = Rule(
    "withheld-tool",
    "warning",
    "A tool that a subagent never gets",
    "Subagents and skills with `context: fork` never get `AskUserQuestion`, `EndConversation`, `EnterPlanMode`, "
    "`ExitPlanMode` (outside plan mode), `ScheduleWakeup`, `TaskOutput`, `WaitForMcpServers` or `Workflow`, even if "
    "they list them. In the background they also lose tools such as `TaskCreate` and `CronCreate`. Leave that step "
    "to the caller. An agent that the `agent` setting makes the main thread loses none. It is advice "
    "where the body allows for running as a subagent, or never needs the tool that is listed.",
)
TOOL_NOT_GRANTED = Rule(
    "tool-not-granted",
    "warning",
    "An order that needs a tool which is not there",
    "An agent has only the tools in `tools`, less those in `disallowedTools`. A fork has those of its `agent`, and "
    "`Explore` and `Plan` cannot write. The body plainly says to use a tool, run a command or write a file, and that "
    "cannot be done. Grant the tool, or drop the step.",
)
MAIN_THREAD_ONLY = Rule(
    "main-thread-only",
    "advice",
    "A tool entry that depends on how the agent is run",
    "A subagent runs in the background unless its caller or `background: false` says otherwise, and there it loses "
    "tools such as `TaskCreate`. The list in `Agent(a, b)` binds only an agent that runs as the main thread.",
)
RULES = (WITHHELD_TOOL, TOOL_NOT_GRANTED, MAIN_THREAD_ONLY)

_RUNS_EITHER_WAY = re.compile(
    r"\b(?:if|when) (?:you are |you're )?(?:running|run|invoked|spawned|called) as an? [\w ]{0,12}sub-?agent"
    r"|claude --agent\b",
    re.IGNORECASE,
)
_ASKS = re.compile(
    r"\b(?:ask|prompt|interview|(?:confirm|check|clarify) with)(?:s|ing)? (?:the )?(?:user|human)"
    r"|\bask\b[^.\n]{0,40}\bquestions?\b|\buser(?:'s)? (?:approval|confirmation)",
    re.IGNORECASE,
)


def check_access(component: Component, context: CheckContext) -> Iterator[Finding]:
    for finding in _faults(component, context):
        is_harmless = finding.rule == WITHHELD_TOOL.id and _does_without(component, context)
        yield graded(finding, "advice") if is_harmless else finding


def _does_without(component: Component, context: CheckContext) -> bool:
    """Whether nothing is lost with the tools that are withheld. An entry in a list does not show a need."""
    body = own_body(context.tree, component)
    if component.kind == "agent" and _RUNS_EITHER_WAY.search(body):
        return True
    if any(each.kind == "use-tool" and why_withheld(component, each.text) for each in component.facts.hazards):
        return False
    withheld = (name for name in map(tool_name, _entries(component)) if why_withheld(component, name))
    # A plain word, such as Workflow, is more often a heading than the tool.
    signs = (name if not name.istitle() else rf"{name}(?:\W{{1,3}}tool|[(`])" for name in withheld)
    return not any(re.search(each, body) or (each == "AskUserQuestion" and _ASKS.search(body)) for each in signs)


def _entries(component: Component) -> tuple[str, ...]:
    is_agent = component.kind == "agent"
    return component.frontmatter.entries("tools" if is_agent else "allowed-tools", spaces=not is_agent)


def _faults(component: Component, context: CheckContext) -> Iterator[Finding]:
    entries = _entries(component)
    names = list(dict.fromkeys(map(tool_name, entries)))
    if component.kind == "agent":
        if entries and not any(component.has_tool(name) for name in names):
            return  # having no tools at all is its one finding
        yield from _listed(component, entries, names)
    else:
        yield from _approved(component, names)
    for order in component.facts.hazards:
        has_finding = component.kind == "agent" and order.text in names and why_withheld(component, order.text)
        if order.kind == "use-tool" and not has_finding:
            yield from _told_to_use(component, order, context)
        elif order.kind in ("run-command", "write-file"):
            yield from _told_to_act(component, order, context)


def _listed(agent: Component, entries: tuple[str, ...], names: list[str]) -> Iterator[Finding]:
    path, node = agent.path, agent.frontmatter.get("tools")
    if withheld := [name for name in names if why_withheld(agent, name)]:
        where = " in the background" if any("background" in why_withheld(agent, name) for name in withheld) else ""
        message = f"a subagent{where} never gets {listed(withheld)}, even if listed; {_instead(withheld[0])}"
        yield WITHHELD_TOOL.at(path, part_of(node, withheld[0]), message)
    if at_risk := [name for name in names if may_lose_in_background(agent, name)]:
        message = f"in the background, which is the default, the agent loses {listed(at_risk)}"
        yield MAIN_THREAD_ONLY.at(path, part_of(node, at_risk[0]), message, "background")
    if is_subagent(agent) and (bound := [each for each in entries if tool_name(each) == "Agent" and "(" in each]):
        message = f"the list in {brief(bound[0])} binds only the main thread; as a subagent it may start any agent"
        yield MAIN_THREAD_ONLY.at(path, part_of(node, bound[0]), message, "agents")


def _approved(fork: Component, names: list[str]) -> Iterator[Finding]:
    """Where the body also says to use the tool, that line has the finding."""
    ordered = {each.text for each in fork.facts.hazards if each.kind == "use-tool"}
    if withheld := [name for name in names if why_withheld(fork, name) and name not in ordered]:
        message = f"the fork does not get {withheld[0]}, even if listed: {why_withheld(fork, withheld[0])}"
        place = part_of(fork.frontmatter.get("allowed-tools"), withheld[0])
        yield WITHHELD_TOOL.at(fork.path, place, f"{message}; remove the tool, or context: fork", "allowed-tools")


def _instead(tool: str) -> str:
    return "have it return its question to the caller" if tool == "AskUserQuestion" else "leave that step to the caller"


def _told_to_use(component: Component, order: Hazard, context: CheckContext) -> Iterator[Finding]:
    tool, told = tool_name(order.text), f"the {component.kind} is told to use {order.text}"
    withheld = why_withheld(component, tool)
    if withheld and tool not in WRITING_TOOLS:
        who = "a subagent" if component.kind == "agent" else "a fork"
        where = " in the background" if "background" in withheld else ""
        message = f"{told}, which {who}{where} never gets; {_instead(tool)}"
        yield WITHHELD_TOOL.at(component.path, order.span, message, "" if tool == "AskUserQuestion" else tool)
    elif why := _why_none(component, (tool,), context):
        message = f"{told}, and cannot: {why}; {_remedy(component, tool)}"
        yield TOOL_NOT_GRANTED.at(component.path, order.span, message, tool)


def _told_to_act(component: Component, order: Hazard, context: CheckContext) -> Iterator[Finding]:
    """An agent with a list of tools may get it done through another agent, or through a server's tool."""
    listed_tools = map(tool_name, component.frontmatter.entries("tools"))
    if any(name in ("Agent", "Monitor") or name.startswith("mcp__") for name in listed_tools):
        return
    runs = order.kind == "run-command"
    # A shell can write a file too, unless the agent is one that the host keeps read-only.
    tools = SHELL_TOOLS if runs else ("Write",) if why_withheld(component, "Write") else ("Write", "Edit", *SHELL_TOOLS)
    is_named = any(each.kind == "use-tool" and each.text == tools[0] for each in component.facts.hazards)
    if not is_named and (why := _why_none(component, tools, context)):
        act = f"run `{brief(order.text)}`" if runs else f"write {brief(order.text)}"
        message = f"the {component.kind} is told to {act}, but has no {tools[0]} tool: {why}"
        yield TOOL_NOT_GRANTED.at(component.path, order.span, f"{message}; {_remedy(component, tools[0])}", order.kind)


def _why_none(component: Component, tools: tuple[str, ...], context: CheckContext) -> str:
    """Why it lacks the first of the tools, if it has none of them. PowerShell counts only where it is listed."""
    agent = _agent_of_fork(component, context)
    named = (agent or component).frontmatter.entries("tools")
    reasons = []
    for tool in tools:
        if tool != "PowerShell" or tool == tools[0] or tool in map(tool_name, named):
            by_agent = agent and (why := why_lacking(agent, tool)) and f"in its agent {agent.name}, {why}"
            reasons.append(why_lacking(component, tool) or by_agent or "")
    return reasons[0] if all(reasons) else ""


def _agent_of_fork(component: Component, context: CheckContext) -> Component | None:
    if not component.forks or not (name := component.frontmatter.text("agent")):
        return None
    agents = (each for each in context.components.values() if each.kind == "agent" and each.plugin == component.plugin)
    return next((each for each in agents if name in (each.name, each.host_name)), None)


def _remedy(component: Component, tool: str) -> str:
    return "choose another agent, or drop the step" if component.forks else f"grant {tool}, or drop the step"
