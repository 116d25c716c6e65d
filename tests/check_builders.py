"""Small faulty plugins, and what the checks make of them."""

from tests.builders import load, plugin, write

SKILL = "skills/ship/SKILL.md"
AGENT = "agents/tester.md"
COMMAND = "commands/go.md"
HOOKS = "hooks/hooks.json"
MANIFEST = ".claude-plugin/plugin.json"
ROOT = "${CLAUDE_PLUGIN_ROOT}"


def alarms(path, **settings):
    return [each for each in load(path, **settings).focused_findings if each.severity != "advice"]


def build(root, files):
    """A plugin named kit, or a project if a file is in .claude/. Scripts named run.* are executable."""
    in_project = any(name.startswith(".claude/") for name in files)
    (write if in_project else plugin)(root, files)
    for script in root.rglob("run.*"):
        script.chmod(0o755)
    return root


def assert_one(root, files, rule, words, path=None):
    """The files give exactly one alarm, by default at the first of them."""
    found = alarms(build(root, files))
    assert [(each.rule, each.path) for each in found] == [(rule, path or next(iter(files)))]
    assert words in found[0].message
    return found[0]


def assert_quiet(root, files):
    assert [(each.rule, each.message) for each in alarms(build(root, files))] == []


def hooks(command="true", event="PreToolUse", matcher=None, **handler):
    group = {"hooks": [{"type": "command", "command": command, **handler}]}
    return {"hooks": {event: [group if matcher is None else {"matcher": matcher, **group}]}}
