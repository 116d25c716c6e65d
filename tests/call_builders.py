"""Small real projects whose agents call each other."""

from tests.builders import page, write


def starts(*names):
    """A body that starts each agent, on every other line."""
    return "".join(f'Run Task(subagent_type="{name}") and wait.\n\n' for name in names) or "Do the work.\n"


def agents(root, calls):
    """A project with an agent for each name in `calls`, a map from callers to their callees."""
    names = {*calls, *(name for callees in calls.values() for name in callees)}
    return write(root, {f".claude/agents/{name}.md": page(name, starts(*calls.get(name, ()))) for name in names})


def may_call(name):
    """A sentence that the reader takes for a possible call."""
    return f"Check with `{name}`.\n"
