"""Whatever a file holds, every command gives a result. `--hypothesis-profile long` fuzzes for a while."""

import json
import tempfile
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from tests.builders import load, page, plugin
from tuiapp.core.analysis.trace.pages import Pages
from tuiapp.core.analysis.trace.steps import Root
from tuiapp.core.discovery.manifests import ENTRY_TYPES
from tuiapp.demo import SAMPLE
from tuiapp.report.context_report import context_text
from tuiapp.report.overview import overview_text
from tuiapp.report.snapshot_data import snapshot_data
from tuiapp.report.trace.formats import trace_data, trace_text

FRONTMATTER_KEYS = (
    "name description when_to_use tools allowed-tools disallowedTools skills agent context hooks arguments"
)
FRONTMATTER_KEYS += " model effort paths workflows inputs outputs disable-model-invocation maxTurns mcpServers"
CONFIG_KEYS = (
    "hooks Stop PreToolUse matcher type command args url timeout mcpServers env plugins owner source pluginRoot"
)
WORKFLOW_KEYS = (
    "nodes start_node endings type on_success on_failure branches on_response next_node when goals actions a"
)
KEYS = sorted({*FRONTMATTER_KEYS.split(), *CONFIG_KEYS.split(), *WORKFLOW_KEYS.split(), *ENTRY_TYPES})
WORDS = [
    "",
    ".",
    "./",
    "..",
    "./skills",
    "a",
    "fork",
    "command",
    "action",
    "(",
    "*",
    "\0",
    "'",
    "${CLAUDE_PLUGIN_ROOT}/",
]

scalars = st.none() | st.booleans() | st.integers() | st.sampled_from(WORDS) | st.text(max_size=5)
values = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4)
)
mappings = st.dictionaries(st.sampled_from(KEYS), values, max_size=8)
LINES = sorted({line for path in SAMPLE.rglob("*.md") for line in path.read_text().splitlines()})
PIECES = [
    "",
    " ",
    "    ",
    "\t",
    "# ",
    "## Step ",
    "Phase ",
    "1",
    "1. ",
    "4.5 ",
    "- ",
    "> ",
    "|",
    "**",
    "`",
    "```",
    "<a>",
    "</a>",
    ":",
    "@",
    "/",
    "[",
    "](",
    ")",
    "$1",
    "!",
    "Skill(",
    "subagent_type: ",
    "²",
    "٣",
    "\u00a0",
    "İ",
    *(
        "\x1b[1m",
        "\r",
        "\ufeff",
        "\u2028",
        "<!--",
        "-->",
        "===",
        "Read ",
        "references/c.md",
        "Start the `b` agent",
        "#x",
    ),
]
lines = st.sampled_from(LINES) | st.lists(st.sampled_from(PIECES + WORDS[:9]) | st.text(max_size=3), max_size=6).map(
    "".join
)


def reports_on(files):
    with tempfile.TemporaryDirectory() as folder:
        snapshot = load(plugin(Path(folder), {"skills/good/SKILL.md": page("good"), **files}))
        data = json.loads(json.dumps(snapshot_data(snapshot, snapshot.focused)))
        assert "skills/good/SKILL.md" in [each["path"] for each in data["components"]]
        assert all(each["line"] >= 1 for each in data["findings"])
        assert overview_text(snapshot) and context_text(snapshot, True)
        for each in (each for each in snapshot.components.values() if each.is_markdown):
            root = Root(Pages(snapshot), each)
            assert json.dumps(trace_data(root, snapshot.scope)) and trace_text(root, snapshot.scope)
        return data


@given(mappings, st.sampled_from(["skills/a/SKILL.md", "agents/a.md", "commands/a.md", ".claude/agents/a.md"]))
def test_wrong_types_in_frontmatter(fields, path):
    head = "".join(f"{key}: {json.dumps(value)}\n" for key, value in fields.items())
    reports_on({path: f"---\n{head}---\nStart the `good` skill.\n"})


@given(values, mappings, mappings)
def test_wrong_types_in_json_and_workflows(anything, entry, handler):
    hooks = {"hooks": {"PreToolUse": [{"matcher": anything, "hooks": [{"type": "command", **handler}]}], **entry}}
    files = {
        ".claude-plugin/plugin.json": {"name": "kit", **entry},
        ".claude-plugin/marketplace.json": {
            "name": "m",
            "plugins": [{"name": "kit", "source": "./", **handler}, anything],
        },
        "hooks/hooks.json": hooks,
        ".mcp.json": {"one": handler, "two": anything},
        ".claude/settings.json": json.dumps(anything),
        "skills/good/workflow.yaml": {"start_node": "a", "nodes": {"a": handler, "b": anything}, **entry},
    }
    reports_on(files)


@given(st.lists(lines, max_size=30))
def test_any_markdown(body):
    text = page("a", "\n".join(body))
    data = reports_on({"skills/a/SKILL.md": text, "agents/b.md": "\n".join(body), "skills/a/references/c.md": text})
    skill = next(each for each in data["components"] if each["path"] == "skills/a/SKILL.md")
    assert all(each["line"] <= each["end_line"] for each in skill["phases"])
