"""Frontmatter that the host does not get, or gets only in part."""

from collections.abc import Iterator

from tuiapp.core.analysis.context.listing import listed_text
from tuiapp.core.checks.rule import Rule, key_of
from tuiapp.core.checks.wording import brief
from tuiapp.core.host.context import DESCRIPTION_CHARACTERS
from tuiapp.core.model.component import Component
from tuiapp.core.model.finding import Finding
from tuiapp.core.model.layout import Plugin

NOT_FIRST = Rule(
    "frontmatter-not-first",
    "error",
    "Frontmatter that is not at the top",
    "Frontmatter counts only if `---` is the very first line. After a comment, a title or a blank line it is read as "
    "body text, and the description, tools and flags are lost. Move it to the top.",
)
BROKEN = Rule(
    "frontmatter-broken",
    "error",
    "Frontmatter that is not closed or not readable",
    "The host forgives an unquoted colon or brackets in a one-line value. When parsing still fails, a skill or command "
    "loads with no fields, a plugin's agent loads with every tool, and a project's agent is skipped. Close the block "
    "with `---`, and write a value of several lines as an indented block after `|`.",
)
REPEATED_KEY = Rule(
    "repeated-key",
    "warning",
    "A key written twice",
    "Only one value of a repeated key counts. Merge the two.",
)
AGENT_SKIPPED = Rule(
    "agent-skipped",
    "error",
    "An agent without a usable name or description",
    "A project's or user's agent is skipped without both `name` and `description`. No agent's name may hold `:` or "
    "start with `-`; the host adds a plugin's prefix itself.",
)
AGENT_UNDESCRIBED = Rule(
    "agent-undescribed",
    "warning",
    "A plugin's agent without a description",
    "Every Markdown file below a plugin's `agents/` loads as an agent, notes and READMEs included. Without a "
    "description the model cannot tell when to use it. Add one, or move the file out of `agents/`.",
)
DESCRIPTION_CUT = Rule(
    "description-cut",
    "warning",
    "A description that is cut",
    f"The listing cuts `description` plus `when_to_use` at {DESCRIPTION_CHARACTERS:,} characters, and YAML ends "
    "an unquoted value at ` #`. The model never sees the rest, which often holds the words that should trigger the "
    "skill. Shorten it, or put it in quotes.",
)
NO_DESCRIPTION = Rule(
    "no-description",
    "advice",
    "A skill without a description",
    "The listing then shows the opening text of the body, which seldom says when to use the skill.",
)
RULES = (NOT_FIRST, BROKEN, REPEATED_KEY, AGENT_SKIPPED, AGENT_UNDESCRIBED, DESCRIPTION_CUT, NO_DESCRIPTION)


def check_frontmatter(component: Component, plugin: Plugin) -> Iterator[Finding]:
    frontmatter, path = component.frontmatter, component.path
    if path.endswith((".yaml", ".yml")):
        return  # being misnamed is its one finding
    if frontmatter.state not in ("ok", "absent"):
        rule = NOT_FIRST if frontmatter.state == "misplaced" else BROKEN
        problem = frontmatter.problem
        if frontmatter.state == "broken":
            problem = f"the frontmatter cannot be parsed as YAML ({problem})"
        remedy = {
            "misplaced": "the file must start with ---",
            "unclosed": "close it with a line of ---",
            "broken": "mend the invalid YAML: quote the value, or indent it after |",
        }[frontmatter.state]
        yield rule.at(path, frontmatter.problem_line, f"{problem}, so {_loss(component, plugin)}; {remedy}")
        return
    for key, line in frontmatter.repeated:
        message = f"the key {brief(key)} is written twice, and the duplicate overrides the first value; merge them"
        last = frontmatter.get(key)
        yield REPEATED_KEY.at(path, key_of(last) if last.line == line else line, message, key)
    yield from _agent_identity(component, plugin) if component.kind == "agent" else _description(component)


def _loss(component: Component, plugin: Plugin) -> str:
    if component.kind != "agent":
        return f"the {component.kind} loses its description and every other field"
    if plugin.layout in ("project", "user"):
        return "the agent is skipped"
    return "the agent loads without its description and with every tool"


def _agent_identity(agent: Component, plugin: Plugin) -> Iterator[Finding]:
    name = agent.frontmatter.get("name")
    is_notes = agent.frontmatter.state == "absent" and agent.path.rpartition("/")[2][:-3].isupper()
    if agent.obstacle and agent.obstacle.cause == "incomplete":
        is_shared = agent.frontmatter.state == "absent" and "/_" in agent.path.removeprefix(plugin.path)
        if not is_notes and not is_shared:  # skipping a README or a _shared page is what its author wants
            yield AGENT_SKIPPED.at(agent.path, 1, f"{agent.obstacle.reason}; add what is missing to its frontmatter")
    elif not agent.frontmatter.text("description") and plugin.layout == "plugin":
        remedy = "move it out of agents/" if is_notes else "add one to its frontmatter, or move it if it is no agent"
        message = f"it loads as the agent {agent.host_name}, but its description is missing; {remedy}"
        yield AGENT_UNDESCRIBED.at(agent.path, 1, message)
    if ":" in name.text or name.text.startswith("-"):
        message = f"the agent's name {brief(name.text)} is invalid: it must not hold a colon (:) or start with a hyphen"
        yield AGENT_SKIPPED.at(agent.path, name, message, "name")


def _description(component: Component) -> Iterator[Finding]:
    frontmatter = component.frontmatter
    if component.user_only:
        return
    parts = [text for key in ("description", "when_to_use") if (text := frontmatter.text(key))]
    whole = listed_text(component)
    if len(whole) > DESCRIPTION_CHARACTERS:
        what = "description and when_to_use have" if len(parts) > 1 else "description has"
        message = (
            f"the {what} {len(whole):,} characters, too long for the listing: it is cut at "
            f"{DESCRIPTION_CHARACTERS:,}, and the truncated part is never seen: "
            f'"{brief(whole[DESCRIPTION_CHARACTERS:])}"; shorten it'
        )
        yield DESCRIPTION_CUT.at(component.path, frontmatter.get("description"), message, "length")
    elif not parts and component.kind == "skill":
        message = "the skill has no description, so the listing shows the opening text of its body"
        yield NO_DESCRIPTION.at(component.path, 1, message)
