"""The words for a step, which the report and the explorer share."""

from tuiapp.core.analysis.context.tools import agent_tools
from tuiapp.core.analysis.graph.agent_graph import built_in_agent
from tuiapp.core.analysis.trace.pages import Pages
from tuiapp.core.analysis.trace.steps import ActionStep, Step
from tuiapp.core.analysis.trace.totals import Totals, at_most
from tuiapp.core.base.text import compact, plural
from tuiapp.core.model.component import Component
from tuiapp.report.wording import factor_words, level_words

_FACTORS = 3
_VERBS = {
    "read": ("reads", "may read"),
    "script": ("runs", "may run"),
    "agent": ("starts", "may start"),
    "skill": ("invokes", "may invoke"),
    "command": ("invokes", "may invoke"),
}
_HOST_VERBS = {"read": "attaches", "agent": "runs as", "skill": "preloads", "command": "preloads"}


def totals_words(totals: Totals, *, brief: bool = False) -> list[tuple[str, str]]:
    """Each name with its figure."""
    over = "" if totals.complete else "over "
    names = ("start", "usual", "at most") if brief else ("on invocation", "a usual run", "at most")
    figures = (compact(totals.on_invocation), over + compact(totals.usual), over + compact(totals.at_most))
    apart = [("agents", f"+{compact(totals.in_agents)}")] if totals.in_agents else []
    return [*zip(names, figures, strict=True), *apart]


def at_most_words(pages: Pages, component: Component) -> str:
    tokens, complete = at_most(pages, component)
    return compact(tokens) if complete else f"over {compact(tokens)}"


def verb(step: Step) -> str:
    if not step.action or step.kind not in _VERBS:
        return ""
    return _HOST_VERBS[step.kind] if step.action.by_host else _VERBS[step.kind][step.action.possible]


def obstacle(step: Step) -> str:
    """Why the step cannot be taken or followed."""
    call = step.action and step.action.call
    if step.action and step.action.barred:
        return "only the user may invoke it"
    if (
        call.status == "missing"
        if call
        else step.kind in ("read", "script") and not (step.action and step.action.target)
    ):
        return "not found"
    return "↻ loops back, cut here" if step.is_loop else ""


def condition(step: Step, title: str | None = None) -> str:
    """Left out where the phase around it, or as much of its `title` as is shown, already says it."""
    around = step.parent.condition if step.parent and step.parent.phase else ""
    return "" if step.condition == around or step.condition.lower() in (title or step.title).lower() else step.condition


def facts(step: Step) -> str:
    """What there is to know of a step besides its condition, in a few words."""
    if step.phase:
        if step.phase.workflow_file:
            return ", ".join(filter(None, ("a workflow", factor_words(step.phase, _FACTORS))))
        found = "no phases found" if step.phase.is_whole_body else ""
        unread = "" if step.phase.level else level_words(None)
        return ", ".join(filter(None, (found, unread, factor_words(step.phase, _FACTORS))))
    if not isinstance(step, ActionStep):
        return ""
    if step.kind in ("ask", "stop"):
        return "" if condition(step) else f"“{step.sentence}”"
    return ", ".join(filter(None, (step.repeats, *_of_target(step))))


def setting(component: Component) -> list[tuple[str, str]]:
    """The model and the tools that it runs with, as far as it sets them."""
    model = component.frontmatter.text("model")
    if component.kind != "agent":
        return [("model", model)] if model else []
    return [
        ("model", model if model not in ("", "inherit") else "its caller's"),
        ("tools", agent_tools(component).summary),
    ]


def _of_target(step: ActionStep) -> list[str]:
    action, component = step.action, step.component
    if action.call and not action.target and built_in_agent(action.call):
        return ["own context", "built in"]
    if action.call and action.call.status != "resolved":
        elsewhere = {"external": "defined elsewhere", "dynamic": "chosen as it runs"}.get(action.call.status, "")
        return ["own context" if action.own_context and elsewhere else "", elsewhere]
    if step.is_loop:
        return []
    if action.own_context and component:
        model = component.frontmatter.text("model")
        tools = agent_tools(component) if component.kind == "agent" else None
        listed = "" if tools is None else "all tools" if tools.inherits else " ".join(tools.granted) or "no tools"
        return ["own context", "" if model == "inherit" else model, listed]
    if action.own_context:
        return ["own context", "with this prompt"]
    steps = plural(len(step.phases), "step") if step.phases else ""
    return ["loaded by another step" if step.is_loaded_elsewhere else steps]
